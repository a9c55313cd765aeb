/* `tidepool merge`: joins the shards of a check into one stored run. */
#include <math.h>
#include <string.h>

#include "common/file.h"
#include "harness/gate/paths.h"
#include "harness/gate/run_folder.h"

struct merge_options {
    const char *out;
    const char *artifact_url;
};

static const struct merge_options defaults = {.out = TP_DEFAULT_OUT};

static const struct tp_option options[] = {
    {"out", "DIR", "Where the joined run goes (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT,
     offsetof(struct merge_options, out)},
    TP_ARTIFACT_URL_OPTION(offsetof(struct merge_options, artifact_url)),
    {0},
};

struct stored_run {
    const char *folder;
    struct tp_results results;
};

struct stored_runs {
    struct stored_run *items;
    size_t count, room;
};

static bool has_shard(const struct stored_runs *runs, const char *plan, const char *shard)
{
    TP_EACH (run, *runs) {
        if (run->results.shard && strcmp(run->results.plan, plan) == 0 &&
            strcmp(run->results.shard, shard) == 0)
            return true;
    }
    return false;
}

/* A shard that was lost must not turn into a pass. */
static bool check_siblings(const struct stored_runs *runs, const struct stored_run *run,
                           struct tp_error *error)
{
    const char *slash = run->results.shard ? strchr(run->results.shard, '/') : NULL;
    long count = slash ? strtol(slash + 1, NULL, 10) : 0;
    bool complete = true;
    for (long index = 1; complete && index <= count; index++) {
        char *shard = tp_format("%ld/%ld", index, count);
        complete =
            has_shard(runs, run->results.plan, shard) ||
            TP_REJECT(error,
                      "shard %s of the run in %s is missing, or checked other scenes or tiers",
                      shard, run->folder);
        free(shard);
    }
    return complete;
}

static bool check_alike(const struct stored_run *first, const struct stored_run *run,
                        struct tp_error *error)
{
    const char *base = first->results.base;
    const char *other = run->results.base;
    return (first->results.kind == run->results.kind &&
            (base && other ? strcmp(base, other) == 0 : base == other)) ||
           TP_REJECT(error, "the runs in %s and %s were not held to the same goldens or base",
                     first->folder, run->folder);
}

static bool copy_images(struct tp_frame_result *frame, const char *from, const char *to,
                        struct tp_error *error)
{
    bool copied = true;
    for (enum tp_image_role role = 0; copied && role < TP_IMAGE_ROLE_COUNT; role++) {
        if (!frame->images[role])
            continue;
        char *source = tp_format("%s/%s", from, frame->images[role]);
        struct tp_buffer file = {0};
        copied = tp_file_read(source, &file, error) &&
                 tp_run_folder_add_image(to, frame, role, tp_buffer_bytes(&file), error);
        tp_buffer_finish(&file);
        free(source);
    }
    return copied;
}

static bool move_frames(struct stored_run *run, struct tp_results *merged, const char *out,
                        struct tp_error *error)
{
    bool copied = true;
    TP_EACH (frame, run->results.frames) {
        copied = copied && copy_images(frame, run->folder, out, error);
        TP_PUSH(merged->frames, *frame);
    }
    run->results.frames.count = 0;
    return copied;
}

static bool is_orphan_in_all(const struct stored_runs *runs, const char *path)
{
    TP_EACH (run, *runs) {
        bool listed = false;
        TP_EACH (orphan, run->results.orphans)
            listed = listed || strcmp(orphan->path, path) == 0;
        if (!listed)
            return false;
    }
    return true;
}

static enum tp_exit merge(const struct stored_runs *runs, const struct merge_options *given)
{
    const char *out = tp_path_from_here(given->out);
    const struct tp_results *first = &runs->items[0].results;
    struct tp_results merged = {.kind = first->kind,
                                .base = first->base,
                                .artifact_url = given->artifact_url,
                                .scenes = first->scenes,
                                .golden = first->golden,
                                .tiers_file = first->tiers_file};
    TP_EACH (orphan, first->orphans) {
        if (is_orphan_in_all(runs, orphan->path))
            TP_PUSH(merged.orphans, *orphan);
    }
    struct tp_error error;
    bool joined = true;
    TP_EACH (run, *runs)
        joined =
            joined && check_siblings(runs, run, &error) && check_alike(runs->items, run, &error);
    TP_EACH (run, *runs) {
        joined = joined && move_frames(run, &merged, out, &error);
        merged.seconds = fmax(merged.seconds, run->results.seconds);
        merged.strict |= run->results.strict;
    }
    enum tp_exit code = joined ? tp_run_folder_publish(&merged, out) : tp_complain(&error);
    tp_results_finish(&merged);
    return code;
}

/* However a merge fails, CI must not find the last one's reports to publish. */
static bool clear_last_run(const struct tp_invocation *call, struct tp_error *error)
{
    const struct merge_options *given = call->options;
    TP_EACH (folder, call->operands) {
        if (tp_path_is_same(*folder, given->out))
            return TP_REJECT(error, "%s is one of the runs: give another folder with --out",
                             *folder);
    }
    return tp_run_folder_clear(given->out, error);
}

static void on_bad_usage(const struct tp_invocation *call)
{
    struct tp_error ignored;
    clear_last_run(call, &ignored);
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct merge_options *given = call->options;
    struct stored_runs runs = {0};
    struct tp_error error;
    bool ready = clear_last_run(call, &error);
    TP_EACH (folder, call->operands) {
        struct stored_run stored = {*folder};
        ready = ready && tp_run_folder_read(&stored.results, *folder, &error);
        TP_PUSH(runs, stored);
    }
    enum tp_exit code = ready && runs.count ? merge(&runs, given) : tp_complain(&error);
    TP_EACH (stored, runs)
        tp_results_finish(&stored->results);
    free(runs.items);
    return code;
}

const struct tp_command tp_merge_command = {
    .name = "merge",
    .usage = "DIR...",
    .summary = "Join the shards of a check into one report",
    .description =
        "Each DIR is the --out of one shard, and all must be there. The exit code is that\n"
        "of the whole check, and `tidepool approve` works from the joined run.",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
    .on_bad_usage = on_bad_usage,
};
