#include "harness/gate/summary.h"

#include <string.h>

#include "common/json.h"
#include "harness/gate/results.h"
#include "harness/report/formats.h"

#define LINE_FORMAT "%-8s %s%s%s\n"
#define INDENT "         "

static void print_driver(const char *role, const cJSON *driver)
{
    char *text = tp_driver_name(driver);
    printf(INDENT "%s: %s\n", role, text);
    free(text);
}

static void print_frame(const cJSON *frame)
{
    const char *message = tp_json_text(frame, "message");
    printf(LINE_FORMAT, tp_json_text(frame, "status"), tp_json_text(frame, "id"),
           message[0] ? ": " : "", message);
    const cJSON *blame = tp_json_member(frame, "blame");
    if (blame)
        printf(INDENT "%s\n", tp_json_text(blame, "text"));
    const cJSON *golden = tp_json_member(frame, "golden");
    if (tp_json_flag(golden, "override"))
        printf(INDENT "against this device's golden, %s\n", tp_json_text(golden, "path"));
    if (tp_json_member(golden, "device") && !tp_json_flag(golden, "same_driver")) {
        print_driver("golden", tp_json_member(golden, "device"));
        print_driver("actual", tp_json_member(frame, "device"));
    }
}

/* One broken scene or one dead server fails many frames alike, so each message is shown once. */
static void print_frames(const cJSON *frames)
{
    struct tp_strings errors = {0};
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames) {
        int status = tp_name_index(tp_status_names, tp_json_text(frame, "status"));
        if (status == TP_STATUS_ERROR)
            tp_strings_add(&errors, "%s", tp_json_text(frame, "message"));
        else if (status != TP_STATUS_SAME && status != TP_STATUS_TOLERATED)
            print_frame(frame);
    }
    fflush(stdout);
    TP_EACH (error, errors)
        fprintf(stderr, "tidepool: %s\n", *error);
    tp_strings_finish(&errors);
}

static int count_flagged(const cJSON *frames, const char *flag)
{
    int count = 0;
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames)
        count += tp_json_flag(frame, flag);
    return count;
}

static void print_totals(const cJSON *results)
{
    const cJSON *summary = tp_json_member(results, "summary");
    int frames = tp_json_integer(summary, "frames");
    printf("%s: %d frame%s in %.1f s", tp_json_flag(results, "pass") ? "passed" : "FAILED", frames,
           frames == 1 ? "" : "s", tp_json_number(results, "seconds"));
    for (int status = 0; status < TP_STATUS_COUNT; status++) {
        int count = tp_json_integer(summary, tp_status_names[status]);
        if (count)
            printf(", %d %s", count, tp_status_names[status]);
    }
    printf("\nreport: %s/report.html\n", tp_json_text(results, "out"));
}

void tp_summary_print(const cJSON *results)
{
    const cJSON *frames = tp_json_member(results, "frames");
    print_frames(frames);
    const cJSON *orphans = tp_json_member(results, "orphans");
    const cJSON *orphan = NULL;
    cJSON_ArrayForEach (orphan, orphans)
        printf(LINE_FORMAT, "orphan", orphan->valuestring, ": ", "no scene calls for this golden");
    print_totals(results);

    const char *approve = tp_json_text(results, "approve");
    if (count_flagged(frames, "approvable"))
        printf("to accept the frames: %s --all\n", approve);
    if (cJSON_GetArraySize(orphans))
        printf("to remove the orphans: %s --prune\n", approve);
    int stale = count_flagged(frames, "stale");
    if (stale)
        printf("to refresh the stale digests of %d passing frame%s: %s --refresh\n", stale,
               stale == 1 ? "" : "s", approve);
}
