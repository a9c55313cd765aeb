/* `tidepool approve`: turns the frames of a stored run into goldens. It renders nothing. */
#include <string.h>

#include "common/json.h"
#include "harness/gate/batch.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/golden.h"
#include "harness/gate/results.h"
#include "harness/progress.h"

struct options {
    const char *golden;
    const char *out;
    bool all;
    bool for_device;
    bool refresh;
    bool prune;
    bool dry_run;
};

static const struct options defaults = {.golden = TP_DEFAULT_GOLDEN, .out = TP_DEFAULT_OUT};

#define AT(member) offsetof(struct options, member)
static const struct tp_option options[] = {
    {"golden", "DIR", "The approved frames (default " TP_DEFAULT_GOLDEN ")", TP_OPTION_TEXT,
     AT(golden)},
    {"out", "DIR", "The stored run (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT, AT(out)},
    {"all", "", "Approve every frame that changed or is new", TP_OPTION_FLAG, AT(all)},
    {"for-device", "", "Store them as goldens for the run's device alone", TP_OPTION_FLAG,
     AT(for_device)},
    {"refresh", "", "Update the stale digests of frames that passed", TP_OPTION_FLAG, AT(refresh)},
    {"prune", "", "Remove the goldens that no scene calls for", TP_OPTION_FLAG, AT(prune)},
    {"dry-run", "", "Say what would change, and change nothing", TP_OPTION_FLAG, AT(dry_run),
     .letter = 'n'},
    {0},
};

struct approval {
    const struct options *options;
    const struct tp_strings *patterns;
    struct tp_batch batch;
    struct tp_buffer log; /* shown only once it has all come true */
};

static bool matches(const char *pattern, const cJSON *frame)
{
    return tp_frame_matches(pattern, tp_json_text(frame, "id"), tp_json_text(frame, "scene"));
}

static bool is_named(const struct tp_strings *patterns, const cJSON *frame)
{
    TP_EACH (pattern, *patterns) {
        if (matches(*pattern, frame))
            return true;
    }
    return false;
}

static bool check_pattern(const char *pattern, const cJSON *frames, struct tp_error *error)
{
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames) {
        if (matches(pattern, frame))
            return true;
    }
    TP_ARRAY(const char *) waiting = {0};
    cJSON_ArrayForEach (frame, frames) {
        if (tp_json_flag(frame, "approvable"))
            TP_PUSH(waiting, tp_json_text(frame, "id"));
    }
    TP_PUSH(waiting, NULL);
    if (waiting.count > 1)
        tp_reject_name(error, "frame", pattern, waiting.items);
    else
        tp_error_set(error, TP_FAULT_INPUT, "the run has no frame \"%s\"", pattern);
    free(waiting.items);
    return false;
}

/* The run's picture of a frame, which must be the one that its provenance describes. */
static bool load_actual(const char *folder, const cJSON *frame, const char *digest,
                        struct tp_image *image, struct tp_error *error)
{
    char *path =
        tp_format("%s/%s", folder, tp_json_text(tp_json_member(frame, "images"), "actual"));
    struct tp_buffer file = {0};
    bool found = tp_file_read(path, &file, error);
    bool intact = found && tp_png_decode(tp_buffer_bytes(&file), image, error) &&
                  strcmp(tp_pixels_digest(image).hex, digest) == 0;
    if (found && !intact)
        tp_error_set(error, TP_FAULT_INPUT, "%s is not the picture that the run rendered", path);
    tp_buffer_finish(&file);
    free(path);
    return intact;
}

/* Whether the golden at `path` already has these pixels. */
static bool holds(const char *folder, const char *path, const char *digest)
{
    char *full_path = tp_format("%s/%s", folder, path);
    struct tp_buffer file = {0};
    struct tp_image image = {0};
    struct tp_error ignored;
    bool same = tp_file_read(full_path, &file, &ignored) &&
                tp_png_decode(tp_buffer_bytes(&file), &image, &ignored) &&
                strcmp(tp_pixels_digest(&image).hex, digest) == 0;
    tp_image_finish(&image);
    tp_buffer_finish(&file);
    free(full_path);
    return same;
}

static bool stage_image(struct approval *approval, const cJSON *frame, const char *path,
                        const char *digest, struct tp_error *error)
{
    if (holds(approval->options->golden, path, digest))
        return true;
    struct tp_image image = {0};
    struct tp_buffer file = {0};
    bool staged = load_actual(approval->options->out, frame, digest, &image, error) &&
                  tp_png_encode(&image, &file, error) &&
                  tp_batch_write(&approval->batch, path, tp_buffer_bytes(&file), error);
    tp_buffer_finish(&file);
    tp_image_finish(&image);
    return staged;
}

static bool stage_provenance(struct approval *approval, const char *verb, const char *path,
                             const struct tp_provenance *provenance, struct tp_error *error)
{
    char *text = tp_provenance_print(provenance);
    char *text_path = tp_golden_text_path(path);
    bool staged =
        tp_batch_write(&approval->batch, text_path, (struct tp_bytes){text, strlen(text)}, error);
    tp_buffer_printf(&approval->log, "%s %s/%s\n", verb, approval->options->golden, path);
    free(text_path);
    free(text);
    return staged;
}

static void warn_of_other_device(const cJSON *golden, const char *path, const char *device)
{
    const char *earlier = tp_json_text(tp_json_member(golden, "device"), "id");
    if (earlier[0] && strcmp(earlier, device) != 0) {
        tp_warn("%s came from %s, and this frame from %s; --for-device would keep both", path,
                earlier, device);
    }
}

static bool stage_frame(struct approval *approval, const cJSON *frame, struct tp_error *error)
{
    const char *id = tp_json_text(frame, "id");
    const char *text = tp_json_text(frame, "provenance");
    struct tp_provenance provenance = {0};
    if (!tp_provenance_parse(&provenance, (struct tp_bytes){text, strlen(text)}, error)) {
        tp_error_prefix(error, "the run's record of %s", id);
        tp_provenance_finish(&provenance);
        return false;
    }
    const cJSON *golden = tp_json_member(frame, "golden");
    bool is_new_picture = tp_json_flag(frame, "approvable");
    bool is_override =
        tp_json_flag(golden, "override") || (is_new_picture && approval->options->for_device);
    char *path = tp_golden_path(id, is_override ? provenance.device : NULL);
    bool staged = true;
    if (is_new_picture) {
        if (!is_override)
            warn_of_other_device(golden, path, provenance.device);
        staged = stage_image(approval, frame, path, provenance.image, error) &&
                 stage_provenance(approval, "approved", path, &provenance, error);
    } else if (holds(approval->options->golden, path, provenance.image)) {
        staged = stage_provenance(approval, "refreshed", path, &provenance, error);
    } else {
        tp_warn("%s has changed since the run, so its digests stay as they are", path);
    }
    free(path);
    tp_provenance_finish(&provenance);
    return staged;
}

static bool stage_frames(struct approval *approval, const cJSON *frames, struct tp_error *error)
{
    const struct options *given = approval->options;
    size_t total = (size_t)cJSON_GetArraySize(frames);
    size_t done = 0;
    size_t refused = 0;
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames) {
        const char *id = tp_json_text(frame, "id");
        tp_progress_show(done++, total, id);
        bool chosen = given->all || is_named(approval->patterns, frame);
        bool approves = chosen && tp_json_flag(frame, "approvable");
        bool refreshes = given->refresh && tp_json_flag(frame, "stale") &&
                         (chosen || !approval->patterns->count);
        if ((approves || refreshes) && !stage_frame(approval, frame, error))
            return false;
        if (chosen && !approves && !tp_json_flag(frame, "pass") && !refused++)
            tp_warn("%s cannot be approved: %s", id, tp_json_text(frame, "message"));
    }
    if (refused > 1)
        tp_warn("nor can %zu more: see %s/report.html", refused - 1, given->out);
    return true;
}

static void stage_pruning(struct approval *approval, const cJSON *orphans)
{
    const cJSON *orphan = NULL;
    cJSON_ArrayForEach (orphan, orphans) {
        char *text_path = tp_golden_text_path(orphan->valuestring);
        tp_batch_remove(&approval->batch, text_path);
        tp_batch_remove(&approval->batch, orphan->valuestring);
        tp_buffer_printf(&approval->log, "removed %s/%s\n", approval->options->golden,
                         orphan->valuestring);
        free(text_path);
    }
}

static bool approve(const struct tp_invocation *call, const cJSON *results, struct tp_error *error)
{
    const struct options *given = call->options;
    const cJSON *frames = tp_json_member(results, "frames");
    TP_EACH (pattern, call->operands) {
        if (!check_pattern(*pattern, frames, error))
            return false;
    }
    struct approval approval = {.options = given, .patterns = &call->operands};
    bool done = tp_batch_open(&approval.batch, given->golden, error) &&
                stage_frames(&approval, frames, error);
    if (done && given->prune)
        stage_pruning(&approval, tp_json_member(results, "orphans"));
    done = done && (given->dry_run || tp_batch_commit(&approval.batch, error));
    tp_batch_finish(&approval.batch);
    tp_progress_clear();
    if (done) {
        printf("%s%s", approval.log.size ? approval.log.data : "nothing to approve\n",
               given->dry_run ? "that was a dry run: nothing has changed\n" : "");
    }
    tp_buffer_finish(&approval.log);
    return done;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct options *given = call->options;
    struct tp_error error;
    cJSON *results = NULL;
    if (given->all && call->operands.count)
        tp_error_set(&error, TP_FAULT_INPUT, "give --all or names, not both");
    else if (!given->all && !call->operands.count && !given->prune && !given->refresh)
        tp_error_set(&error, TP_FAULT_INPUT, "name the frames to approve, or give --all");
    else
        results = tp_results_read(given->out, &error);
    bool done = results && approve(call, results, &error);
    cJSON_Delete(results);
    return done ? TP_EXIT_PASSED : tp_complain(&error);
}

const struct tp_command tp_approve_command = {
    .name = "approve",
    .usage = "(--all | NAME...)",
    .summary = "Make goldens of the frames that a check found changed or new",
    .description =
        "A NAME is a scene (pond), a frame (high/pond@2.5), a tier, a folder or a glob.\n"
        "It works from the stored run alone, which may have been downloaded from CI.",
    .options = options,
    TP_DEFAULTS(defaults),
    .max_operands = SIZE_MAX,
    .run = run,
};
