/* `tidepool review`: shows the goldens that a branch has changed, before and after. */
#include "harness/gate/review.h"

#include "common/clock.h"
#include "harness/gate/paths.h"
#include "harness/gate/run_folder.h"
#include "harness/gate/suite_settings.h"

struct review_options {
    const char *base;
    struct tp_suite_paths paths;
    const char *out;
    const char *artifact_url;
    bool sheet;
};

static const struct review_options defaults = {.paths.scenes = TP_DEFAULT_SCENES,
                                               .out = TP_DEFAULT_OUT};

#define AT(member) offsetof(struct review_options, member)
static const struct tp_option options[] = {
    {"base", "REV", "The git revision that the branch started from, or another checkout",
     TP_OPTION_TEXT, AT(base)},
    {"scenes", "DIR", "The suite (default " TP_DEFAULT_SCENES ")", TP_OPTION_TEXT,
     AT(paths.scenes)},
    {"golden", "DIR", "The approved frames (default: the suite's, or " TP_DEFAULT_GOLDEN ")",
     TP_OPTION_TEXT, AT(paths.golden)},
    {"out", "DIR", "Where the reports go (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT, AT(out)},
    {"sheet", "", "Show the unchanged goldens too, for the report's contact sheet", TP_OPTION_FLAG,
     AT(sheet)},
    TP_ARTIFACT_URL_OPTION(AT(artifact_url)),
    {0},
};

static enum tp_exit review(const struct review_options *given,
                           const struct tp_suite_settings *settings, const struct tp_revision *base)
{
    double start_ms = tp_clock_ms();
    const char *out = tp_path_from_here(given->out);
    struct tp_review review = {base, settings->paths.golden, out, &settings->check.tolerance,
                               given->sheet};
    struct tp_results results = {.kind = TP_RUN_REVIEW,
                                 .base = tp_revision_id(base),
                                 .artifact_url = given->artifact_url,
                                 .scenes = settings->paths.scenes,
                                 .golden = review.golden};
    struct tp_error error;
    bool compared = tp_review_goldens(&review, &results, &error);
    results.seconds = (tp_clock_ms() - start_ms) / 1e3;
    enum tp_exit code = compared ? tp_run_folder_publish(&results, out) : tp_complain(&error);
    tp_results_finish(&results);
    return code;
}

static void on_bad_usage(const struct tp_invocation *call)
{
    struct tp_error ignored;
    tp_run_folder_clear(((const struct review_options *)call->options)->out, &ignored);
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct review_options *given = call->options;
    struct tp_suite_settings settings = {0};
    struct tp_error error;
    bool ready =
        tp_run_folder_clear(given->out, &error) &&
        (given->base || TP_REJECT(&error, "name the revision to compare with: --base main")) &&
        tp_suite_settings_load(&settings, &given->paths, &error);
    struct tp_revision *base = ready ? tp_revision_open_fork(given->base, &error) : NULL;
    enum tp_exit code = base ? review(given, &settings, base) : tp_complain(&error);
    tp_revision_close(base);
    tp_suite_settings_finish(&settings);
    return code;
}

const struct tp_command tp_review_command = {
    .name = "review",
    .usage = "--base REV",
    .summary = "Show the goldens that this branch has changed, before and after",
    .description =
        "It writes the reports of a check, and renders nothing. The changes were approved,\n"
        "so they leave the exit code 0.",
    .options = options,
    TP_DEFAULTS(defaults),
    .run = run,
    .on_bad_usage = on_bad_usage,
};
