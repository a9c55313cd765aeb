/* `tidepool check`: renders a suite, and compares each frame with its golden. */
#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/golden.h"
#include "harness/gate/jobs.h"
#include "harness/gate/results.h"

struct options {
    const char *scenes;
    const char *golden;
    const char *out;
    const char *shard;
    int jobs;
    int retries;
    bool strict;
    bool list;
};

static const struct options defaults = {.scenes = "scenes",
                                        .golden = TP_DEFAULT_GOLDEN,
                                        .out = TP_DEFAULT_OUT,
                                        .jobs = 4,
                                        .retries = 1};

#define AT(member) offsetof(struct options, member)
static const struct tp_option options[] = {
    {"scenes", "DIR", "The suite (default scenes)", TP_OPTION_TEXT, AT(scenes)},
    {"golden", "DIR", "The approved frames (default " TP_DEFAULT_GOLDEN ")", TP_OPTION_TEXT,
     AT(golden)},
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

struct shard {
    unsigned long index; /* from 1 */
    unsigned long count;
};

static bool parse_shard(const char *text, struct shard *shard, struct tp_error *error)
{
    char *end = NULL;
    shard->index = strtoul(text, &end, 10);
    shard->count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    return (!*end && shard->index >= 1 && shard->index <= shard->count &&
            shard->count <= INT16_MAX) ||
           TP_REJECT(error, "--shard takes I/N with I from 1 to N, such as 1/4, not \"%s\"", text);
}

/* A broken scene has no frames, so it counts as named if it would be on any tier. */
static bool is_named(const struct tp_suite *suite, const char *pattern,
                     const struct tp_suite_frame *frame)
{
    if (frame->tier)
        return tp_frame_matches(pattern, frame->id, frame->scene->path);
    bool named = false;
    TP_EACH (tier, suite->tiers) {
        char *id = tp_format("%s/%s", *tier, frame->scene->name);
        named = named || tp_frame_matches(pattern, id, frame->scene->path);
        free(id);
    }
    return named;
}

static bool passes_filters(const struct tp_invocation *call, const struct tp_suite *suite,
                           const struct tp_suite_frame *frame)
{
    bool on_tier = !call->shared.tiers.count || !frame->tier;
    TP_EACH (tier, call->shared.tiers)
        on_tier = on_tier || strcasecmp(*tier, frame->tier) == 0;
    bool named = !call->operands.count;
    TP_EACH (pattern, call->operands)
        named = named || is_named(suite, *pattern, frame);
    return on_tier && named;
}

static bool reject_pattern(const struct tp_suite *suite, const char *pattern,
                           struct tp_error *error)
{
    TP_EACH (frame, suite->frames) {
        const char *slash = strrchr(frame->scene->name, '/');
        if (slash && strcmp(slash + 1, pattern) == 0)
            return TP_REJECT(error, "no frame matches \"%s\"; did you mean \"%s\"?", pattern,
                             frame->scene->name);
    }
    return TP_REJECT(error, "no frame matches \"%s\"; --list shows them all", pattern);
}

/* A misspelt filter would otherwise shrink the run unnoticed. */
static bool check_filters(const struct tp_invocation *call, struct tp_suite *suite,
                          struct tp_error *error)
{
    TP_PUSH(suite->tiers, NULL);
    suite->tiers.count--;
    const char *const *tiers = (const char *const *)suite->tiers.items;
    TP_EACH (tier, call->shared.tiers) {
        if (tp_name_index(tiers, *tier) < 0) {
            tp_reject_name(error, "tier", *tier, tiers);
            return false;
        }
    }
    TP_EACH (pattern, call->operands) {
        bool used = false;
        TP_EACH (frame, suite->frames)
            used = used || is_named(suite, *pattern, frame);
        if (!used)
            return reject_pattern(suite, *pattern, error);
    }
    return true;
}

/* Also notes the shard, and a digest of all the shards' frames, which `merge` compares. */
static bool select_frames(const struct tp_invocation *call, const struct tp_suite *suite,
                          struct tp_frame_list *selected, cJSON *results, struct tp_error *error)
{
    const struct options *given = call->options;
    struct shard shard = {1, 1};
    if (given->shard && !parse_shard(given->shard, &shard, error))
        return false;
    struct tp_hasher plan = tp_hasher_start("plan");
    size_t count = 0;
    TP_EACH (frame, suite->frames) {
        if (!passes_filters(call, suite, frame))
            continue;
        tp_hasher_add_text(&plan, frame->id);
        if (count++ % shard.count == shard.index - 1)
            TP_PUSH(*selected, frame);
    }
    if (given->shard) {
        char *text = tp_format("%lu/%lu", shard.index, shard.count);
        struct tp_digest digest = tp_hasher_end(&plan);
        tp_json_add_text(results, "shard", text);
        tp_json_add_text(results, "plan", tp_digest_format(&digest).hex);
        free(text);
    }
    return count || TP_REJECT(error, "the tiers and names given leave no frame to check");
}

/* Against the whole suite, whatever the filters and the shard. */
static bool add_orphans(const struct tp_suite *suite, const char *folder, cJSON *results,
                        struct tp_error *error)
{
    struct tp_strings goldens = {0};
    bool listed = tp_golden_list(folder, &goldens, error);
    tp_suite_keep_orphans(suite, &goldens);
    TP_EACH (path, goldens)
        cJSON_AddItemToArray(tp_json_member(results, "orphans"), tp_json_create_text(*path));
    tp_strings_finish(&goldens);
    return listed;
}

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

static enum tp_exit check_frames(const struct tp_invocation *call,
                                 const struct tp_frame_list *frames, cJSON *results)
{
    const struct options *given = call->options;
    struct tp_judge judge = {call->farm, given->golden, given->out, given->retries, given->strict};
    double start_ms = tp_clock_ms();
    tp_jobs_run(&judge, frames, given->jobs, tp_json_member(results, "frames"));
    cJSON_AddBoolToObject(results, "strict", given->strict);
    tp_json_add_rounded(results, "seconds", (tp_clock_ms() - start_ms) / 1e3, 3);
    return tp_results_publish(results, given->out);
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct options *given = call->options;
    const char *const *not_scenes = TP_NAMES(given->out, given->golden, call->shared.tiers_file);
    cJSON *results = tp_results_create(given->scenes, given->golden);
    struct tp_suite suite = {0};
    struct tp_frame_list frames = {0};
    struct tp_error error;
    enum tp_exit code = TP_EXIT_PASSED;
    if ((given->list || tp_results_clear(given->out, &error)) &&
        tp_suite_load(&suite, call->farm, given->scenes, not_scenes, &error) &&
        check_filters(call, &suite, &error) &&
        select_frames(call, &suite, &frames, results, &error) &&
        add_orphans(&suite, given->golden, results, &error))
        code = given->list ? list_frames(&frames) : check_frames(call, &frames, results);
    else
        code = tp_complain(&error);
    free(frames.items);
    tp_suite_finish(&suite);
    cJSON_Delete(results);
    return code;
}

const struct tp_command tp_check_command = {
    .name = "check",
    .usage = "[NAME...]",
    .summary = "Render a suite on every tier, and compare it with its goldens",
    .description =
        "A NAME is a scene (pond), a frame (high/pond@2.5), a folder or a glob; with none, the\n"
        "whole suite is checked. Goldens are only read: `tidepool approve` writes them.",
    .options = options,
    TP_DEFAULTS(defaults),
    .max_operands = SIZE_MAX,
    .shared = TP_TAKES_SERVER | TP_TAKES_SCENES | TP_TAKES_DEVICE | TP_TAKES_TIERS,
    .run = run,
};
