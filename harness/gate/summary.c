#include "harness/gate/summary.h"

#include "harness/gate/approve_command.h"
#include "harness/gate/causes.h"
#include "harness/report/report.h"

#define LINE_FORMAT "%-8s %s: %s\n"
#define INDENT "         "

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void print_driver(const char *role, const struct tp_driver *driver)
{
    char *text = tp_driver_name(driver);
    printf(INDENT "%s: %s\n", role, text);
    free(text);
}

static void print_frame(const struct tp_frame_result *frame)
{
    printf(LINE_FORMAT, tp_status_names[frame->status], frame->id, frame->message);
    if (frame->blame.text)
        printf(INDENT "%s\n", frame->blame.text);
    if (frame->golden.path && frame->golden.is_override)
        printf(INDENT "against this device's golden, %s\n", frame->golden.path);
    if (tp_frame_crosses_drivers(frame)) {
        print_driver("golden", &frame->golden.driver);
        print_driver("actual", &frame->driver);
    }
}

/* One broken scene or one dead server fails many frames alike, so each message is shown once. */
static void print_frames(const struct tp_results *results)
{
    struct tp_strings errors = {0};
    TP_EACH (frame, results->frames) {
        if (frame->status == TP_STATUS_ERROR)
            tp_strings_add(&errors, "%s", frame->message);
        else if (frame->status > TP_STATUS_TOLERATED)
            print_frame(frame);
    }
    fflush(stdout);
    TP_EACH (error, errors)
        fprintf(stderr, "tidepool: %s\n", *error);
    tp_strings_finish(&errors);
}

static void print_warnings(const struct tp_results *results)
{
    struct tp_warnings warnings = tp_results_warnings(results);
    TP_EACH (warning, warnings) {
        if (warning->frames > 1)
            tp_warn("%s and %zu more: %s", warning->first_frame, warning->frames - 1,
                    warning->text);
        else
            tp_warn("%s: %s", warning->first_frame, warning->text);
    }
    free(warnings.items);
}

/* The groups of frames that can be approved as one. */
static void print_causes(const struct tp_results *results)
{
    struct tp_causes causes = tp_causes_find(results);
    TP_EACH (cause, causes) {
        if (cause->frames > 1 && cause->example->blame.text)
            printf("%-8s %s: %zu frames; %s\n", "cause", cause->id.hex, cause->frames, cause->text);
    }
    tp_causes_finish(&causes);
}

static void print_totals(const struct tp_results *results, const struct tp_totals *totals)
{
    printf("%s: %zu frame%s in %.1f s",
           totals->code != TP_EXIT_PASSED   ? "FAILED"
           : results->kind == TP_RUN_REVIEW ? "to review"
                                            : "passed",
           results->frames.count, plural(results->frames.count), results->seconds);
    for (int status = 0; status < TP_STATUS_COUNT; status++) {
        if (totals->statuses[status])
            printf(", %zu %s", totals->statuses[status], tp_status_names[status]);
    }
    if (totals->skipped)
        printf("\n%zu frame%s needed no render", totals->skipped, plural(totals->skipped));
    if (totals->loose) {
        printf("\n%zu frame%s judged loosely, with the limits for another driver", totals->loose,
               plural(totals->loose));
    }
    printf("\nreport: %s/" TP_HTML_REPORT "\n", results->out);
}

static void offer(const struct tp_results *results, const char *purpose, const char *action)
{
    char *command = tp_approve_command_line(results, TP_FOR_THIS_MACHINE, action);
    printf("%s: %s\n", purpose, command);
    free(command);
}

void tp_summary_print(const struct tp_results *results)
{
    print_warnings(results);
    print_frames(results);
    print_causes(results);
    for (size_t i = 0; i < results->orphans.count && results->kind != TP_RUN_SCREENSHOTS; i++)
        printf(LINE_FORMAT, "orphan", results->orphans.items[i].path,
               "no scene calls for this golden");
    struct tp_totals totals = tp_results_totals(results);
    print_totals(results, &totals);

    if (totals.approvable)
        offer(results, "to accept the frames", "--all");
    if (results->orphans.count)
        offer(results, "to remove the orphans", "--prune");
    if (totals.stale) {
        char *purpose = tp_format("to refresh the stale digests of %zu passing frame%s",
                                  totals.stale, plural(totals.stale));
        offer(results, purpose, "--refresh");
        free(purpose);
    }
}
