/* `tidepool check`: renders a suite, and compares each frame with its golden. */
#include "common/clock.h"
#include "harness/gate/jobs.h"
#include "harness/gate/orphans.h"
#include "harness/gate/paths.h"
#include "harness/gate/renamed_drivers.h"
#include "harness/gate/run_folder.h"

struct check_options {
    const char *scenes;
    const char *golden;
    const char *out;
    const char *shard;
    int jobs;
    int retries;
    bool strict;
    bool list;
};

static const struct check_options defaults = {.scenes = TP_DEFAULT_SCENES,

                                              .out = TP_DEFAULT_OUT,
                                              .jobs = 4,
                                              .retries = 1};

#define AT(member) offsetof(struct check_options, member)
static const struct tp_option options[] = {
    {"scenes", "DIR", "The suite (default " TP_DEFAULT_SCENES ")", TP_OPTION_TEXT, AT(scenes)},
    {"golden", "DIR", "The approved frames (default: the suite's, or " TP_DEFAULT_GOLDEN ")",
     TP_OPTION_TEXT, AT(golden)},
    {"out", "DIR", "Where the reports go (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT, AT(out)},
    {"shard", "I/N", "Check the Ith of N equal parts; see `tidepool merge`", TP_OPTION_TEXT,
     AT(shard)},
    {"jobs", "N", "Frames in flight at once (default 4)", TP_OPTION_INTEGER, AT(jobs),
     TP_RANGE(1, 256), .letter = 'j'},
    {"retries", "N", "Renders of a changed frame, to tell a flake (default 1)", TP_OPTION_INTEGER,
     AT(retries), TP_RANGE(0, 100)},
    {"strict", "", "Fail on flakes and orphaned goldens too", TP_OPTION_FLAG, AT(strict)},
    {"list", "", "Print the frames' ids, and render nothing", TP_OPTION_FLAG, AT(list)},
    {0},
};

static enum tp_exit list_frames(const struct tp_frame_list *frames)
{
    enum tp_exit code = TP_EXIT_PASSED;
    TP_EACH (frame, *frames) {
        struct tp_error error;
        if ((*frame)->scene->problem) {
            tp_error_set(&error, TP_FAULT_INPUT, "%s", (*frame)->scene->problem);
            code = tp_complain(&error);
        } else {
            puts((*frame)->id);
        }
    }
    return code;
}

static enum tp_exit check_frames(const struct check_options *given, struct tp_farm *farm,
                                 const struct tp_suite *suite, const struct tp_selection *selection)
{
    const struct tp_suite_paths *paths = &suite->settings->paths;
    const char *out = tp_path_from_here(given->out);
    struct tp_results results = {.scenes = paths->scenes,
                                 .golden = paths->golden,
                                 .tiers_file = paths->tiers,
                                 .shard = selection->shard,
                                 .plan = selection->shard ? selection->plan.hex : NULL,
                                 .strict = given->strict};
    struct tp_error error;
    enum tp_exit code = TP_EXIT_PASSED;
    if (tp_orphans_find(suite, &results, &error)) {
        struct tp_judge judge = {farm, paths->golden, out, given->retries, given->strict};
        double start_ms = tp_clock_ms();
        tp_jobs_run(&judge, &selection->frames, given->jobs, &results);
        results.seconds = (tp_clock_ms() - start_ms) / 1e3;
        tp_recognize_renamed_drivers(&results);
        code = tp_run_folder_publish(&results, out);
    } else {
        code = tp_complain(&error);
    }
    tp_results_finish(&results);
    return code;
}

static enum tp_exit check_suite(const struct tp_invocation *call,
                                const struct tp_suite_settings *settings)
{
    const struct check_options *given = call->options;
    struct tp_farm_options farm_options = call->shared;
    farm_options.shaders = settings->paths.shaders;
    farm_options.tiers_file = settings->paths.tiers;
    farm_options.offline = given->list;
    struct tp_frame_filter filter = {&call->operands, &call->shared.tiers, given->shard};

    struct tp_error error;
    struct tp_farm *farm = tp_farm_open(&farm_options, &error);
    struct tp_suite suite = {0};
    struct tp_selection selection = {0};
    enum tp_exit code = TP_EXIT_PASSED;
    if (!farm || !tp_suite_load(&suite, settings, farm, given->out, &error) ||
        !tp_selection_init(&selection, &suite, &filter, &error))
        code = tp_complain(&error);
    else if (given->list)
        code = list_frames(&selection.frames);
    else
        code = check_frames(given, farm, &suite, &selection);
    fflush(stdout);
    tp_selection_finish(&selection);
    tp_suite_finish(&suite);
    tp_farm_close(farm);
    return code;
}

/* However a check fails, CI must not find the last one's reports to publish. */
static bool clear_last_run(const struct check_options *given, struct tp_error *error)
{
    return given->list || tp_run_folder_clear(given->out, error);
}

static void on_bad_usage(const struct tp_invocation *call)
{
    struct tp_error ignored;
    clear_last_run(call->options, &ignored);
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct check_options *given = call->options;
    struct tp_suite_paths paths = {given->scenes, given->golden, call->shared.shaders,
                                   call->shared.tiers_file};
    struct tp_suite_settings settings = {0};
    struct tp_error error;
    bool ready = clear_last_run(given, &error) && tp_suite_settings_load(&settings, &paths, &error);
    enum tp_exit code = ready ? check_suite(call, &settings) : tp_complain(&error);
    tp_suite_settings_finish(&settings);
    return code;
}

const struct tp_command tp_check_command = {
    .name = "check",
    .usage = "[NAME...]",
    .summary = "Render a suite on every tier, and compare it with its goldens",
    .description =
        "A NAME is a scene (pond), a frame (high/pond@2.5), a folder or a glob; with none, the\n"
        "whole suite is checked. Goldens are only read: `tidepool approve` writes them.\n"
        "suite.json may name the goldens, the shaders and the tiers file; options override it.",
    .options = options,
    TP_DEFAULTS(defaults),
    .max_operands = SIZE_MAX,
    .shared = TP_TAKES_SERVER | TP_TAKES_SCENES | TP_TAKES_DEVICE | TP_TAKES_TIERS,
    .opens_farm = true,
    .run = run,
    .on_bad_usage = on_bad_usage,
};
