/* `tidepool check`: renders a suite, and compares each frame with its golden. */
#include "common/clock.h"
#include "harness/gate/jobs.h"
#include "harness/gate/orphans.h"
#include "harness/gate/paths.h"
#include "harness/gate/renamed_drivers.h"
#include "harness/gate/run_folder.h"
#include "harness/gate/screenshots.h"
#include "harness/gate/selection.h"

struct check_options {
    const char *scenes;
    const char *golden;
    const char *out;
    const char *base;
    const char *changed_since;
    const char *frames;
    const char *shard;
    const char *artifact_url;
    int jobs;
    int retries;
    bool strict;
    bool sheet;
    bool digests;
    bool list;
};

static const struct check_options defaults = {.out = TP_DEFAULT_OUT, .retries = 1};

/* One run of the command. */
struct check {
    const struct check_options *given;
    struct tp_suite_paths given_paths;
    struct tp_frame_filter filter;
    struct tp_suite_settings settings;
    struct tp_farm_options farm_options;
    struct tp_farm *farm;
    struct tp_clip_finder *clips;
    struct tp_suite suite;
    struct tp_selection selection;
    struct tp_baseline baseline; /* zero with neither --base nor --changed-since */
};

#define AT(member) offsetof(struct check_options, member)
static const struct tp_option options[] = {
    {"scenes", "DIR", "The suite (default " TP_DEFAULT_SCENES ")", TP_OPTION_TEXT, AT(scenes)},
    {"golden", "DIR", "The approved frames (default: the suite's, or " TP_DEFAULT_GOLDEN ")",
     TP_OPTION_TEXT, AT(golden)},
    {"out", "DIR", "Where the reports go (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT, AT(out)},
    {"base", "REV", "Compare with a render of this git revision or checkout, not with goldens",
     TP_OPTION_TEXT, AT(base)},
    {"changed-since", "REV", "Render only the frames that the changes since then can reach",
     TP_OPTION_TEXT, AT(changed_since)},
    {"frames", "DIR", "Judge an engine's screenshots, DIR/TIER/NAME.png, and render nothing",
     TP_OPTION_TEXT, AT(frames)},
    {"shard", "I/N", "Check the Ith of N equal parts; see `tidepool merge`", TP_OPTION_TEXT,
     AT(shard)},
    {"jobs", "N", "Frames in flight at once (default: enough for every worker)", TP_OPTION_INTEGER,
     AT(jobs), TP_RANGE(1, 256), .letter = 'j'},
    {"retries", "N", "Renders of a changed frame, to tell a flake (default 1)", TP_OPTION_INTEGER,
     AT(retries), TP_RANGE(0, 100)},
    {"strict", "", "Fail on flakes and orphaned goldens too", TP_OPTION_FLAG, AT(strict)},
    {"sheet", "", "Keep every frame's picture, for the report's contact sheet", TP_OPTION_FLAG,
     AT(sheet)},
    {"digests", "", "Digest the passes of the frames that are as approved too", TP_OPTION_FLAG,
     AT(digests)},
    TP_ARTIFACT_URL_OPTION(AT(artifact_url)),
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

/* The base's frames that the branch has dropped. Like orphans, they fail only a strict run. */
static void add_dropped_frames(const struct check *check, struct tp_results *results)
{
    struct tp_selection selection;
    struct tp_error selects_none;
    tp_selection_init(&selection, &check->baseline.suite, &check->filter, &selects_none);
    TP_EACH (frame, selection.frames) {
        const char *id = (*frame)->id;
        if (!(*frame)->tier || tp_suite_find_frame(&check->suite, id) ||
            tp_suite_sets_aside(&check->suite, id))
            continue;
        struct tp_frame_result result = tp_judge_start(*frame);
        result.status = TP_STATUS_MISSING;
        result.pass = !results->strict;
        result.message = "only the base has this frame";
        TP_PUSH(results->frames, result);
    }
    tp_selection_finish(&selection);
}

static void judge_frames(const struct check *check, const char *out, struct tp_results *results)
{
    const struct check_options *given = check->given;
    const struct tp_frame_list *frames = &check->selection.frames;
    const struct tp_baseline *baseline = check->baseline.revision ? &check->baseline : NULL;
    struct tp_judge judge = {check->farm,   results->golden, out,      given->retries,
                             given->strict, given->sheet,    baseline, given->digests};
    double start_ms = tp_clock_ms();
    enum tp_reach *reaches = baseline && !given->sheet
                                 ? tp_reach_find(baseline, frames, &check->suite, check->farm)
                                 : NULL;
    tp_jobs_run(&judge, frames, reaches, given->jobs, results);
    results->seconds = (tp_clock_ms() - start_ms) / 1e3;
    free(reaches);
    tp_recognize_renamed_drivers(results);
}

static enum tp_exit check_frames(const struct check *check)
{
    const struct check_options *given = check->given;
    const struct tp_suite_paths *paths = &check->settings.paths;
    const struct tp_selection *selection = &check->selection;
    const char *out = tp_path_from_here(given->out);
    struct tp_results results = {.kind = given->frames ? TP_RUN_SCREENSHOTS : TP_RUN_GOLDENS,
                                 .artifact_url = given->artifact_url,
                                 .scenes = paths->scenes,
                                 .golden = paths->golden,
                                 .tiers_file = paths->tiers,
                                 .shard = selection->shard,
                                 .plan = selection->shard ? selection->plan.hex : NULL,
                                 .strict = given->strict};
    if (check->baseline.revision)
        results.base = tp_revision_id(check->baseline.revision);
    if (given->base) {
        results.kind = TP_RUN_BASE;
        add_dropped_frames(check, &results);
    }
    struct tp_error error;
    bool ready = given->base || tp_orphans_find(&check->suite, &results, &error);
    if (ready)
        judge_frames(check, out, &results);
    enum tp_exit code = ready ? tp_run_folder_publish(&results, out) : tp_complain(&error);
    tp_results_finish(&results);
    return code;
}

static bool load_suite(struct check *check, struct tp_error *error)
{
    const struct check_options *given = check->given;
    if (!given->scenes)
        check->given_paths.scenes = given->frames && tp_folder_has_suite_file(given->frames)
                                        ? given->frames
                                        : TP_DEFAULT_SCENES;
    if (!tp_suite_settings_load(&check->settings, &check->given_paths, error))
        return false;
    check->farm_options.shaders = given->frames ? NULL : check->settings.paths.shaders;
    check->farm_options.tiers_file = given->frames ? NULL : check->settings.paths.tiers;
    check->farm_options.offline = given->frames || (given->list && !check->settings.models.count);
    check->farm_options.daemon_use =
        check->settings.models.count ? TP_DAEMON_FOR_MODELS : TP_DAEMON_FOR_SCENES;
    check->farm = tp_farm_open(&check->farm_options, error);
    check->clips = tp_clip_finder_create(check->farm);
    return check->farm &&
           (given->frames ? tp_screenshots_load(&check->suite, &check->settings, given->frames,
                                                given->out, error)
                          : tp_suite_load(&check->suite, &check->settings, check->farm,
                                          check->clips, given->out, error));
}

static bool open_baseline(struct check *check, struct tp_error *error)
{
    const struct check_options *given = check->given;
    struct tp_baseline_request request = {given->base ? given->base : given->changed_since,
                                          given->base ? TP_BASELINE_RENDERED : TP_BASELINE_APPROVED,
                                          &check->given_paths,
                                          &check->suite,
                                          check->farm,
                                          check->clips,
                                          given->out};
    return !request.name || given->list || tp_baseline_open(&check->baseline, &request, error);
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

static bool check_usage(const struct check_options *given, struct tp_error *error)
{
    return !!given->base + !!given->changed_since + !!given->frames <= 1 ||
           TP_REJECT(error, "give only one of --base, --changed-since and --frames");
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct check_options *given = call->options;
    struct check check = {
        given,
        {given->scenes, given->golden, call->shared.shaders, call->shared.tiers_file},
        {&call->operands, &call->shared.tiers, given->shard},
        .farm_options = call->shared,
    };
    struct tp_error error;
    enum tp_exit code = TP_EXIT_PASSED;
    if (!clear_last_run(given, &error) || !check_usage(given, &error) ||
        !load_suite(&check, &error) ||
        !tp_selection_init(&check.selection, &check.suite, &check.filter, &error) ||
        !open_baseline(&check, &error))
        code = tp_complain(&error);
    else
        code = given->list ? list_frames(&check.selection.frames) : check_frames(&check);
    fflush(stdout);
    tp_baseline_finish(&check.baseline);
    tp_selection_finish(&check.selection);
    tp_suite_finish(&check.suite);
    tp_clip_finder_destroy(check.clips);
    tp_farm_close(check.farm);
    tp_suite_settings_finish(&check.settings);
    return code;
}

const struct tp_command tp_check_command = {
    .name = "check",
    .usage = "[NAME...]",
    .summary = "Render a suite on every tier, and compare it with its goldens",
    .description =
        "A NAME is a scene (pond), a frame (high/pond@2.5), a folder or a glob; with none, the\n"
        "whole suite is checked. Goldens are only read: `tidepool approve` writes them.\n"
        "suite.json may name the goldens, the shaders and the tiers file; options override it.\n"
        "A REV is a git revision, or a folder with another checkout. `main...` is where this\n"
        "branch left main.",
    .options = options,
    TP_DEFAULTS(defaults),
    .max_operands = SIZE_MAX,
    .shared = TP_TAKES_SERVER | TP_TAKES_SCENES | TP_TAKES_DEVICE | TP_TAKES_TIERS,
    .opens_farm = true,
    .run = run,
    .on_bad_usage = on_bad_usage,
};
