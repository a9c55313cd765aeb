#include "harness/gate/approval.h"

#include <string.h>
#include <unistd.h>

#include "harness/gate/batch.h"
#include "harness/gate/causes.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/orphans.h"
#include "harness/gate/paths.h"
#include "harness/gate/run_folder.h"
#include "harness/progress.h"
#include "harness/report/report.h"

#define OUT_OF_DATE "so nothing was changed: run `tidepool check` again"

struct approval {
    const struct tp_approval_request *request;
    const struct tp_results *results;
    struct tp_file_batch batch;
    struct tp_buffer log; /* shown only once it has all come true */
};

static bool reject_pattern(const struct tp_results *results, const char *pattern,
                           struct tp_error *error)
{
    struct tp_names waiting = {0};
    TP_EACH (frame, results->frames) {
        if (frame->approvable)
            TP_PUSH(waiting, frame->id);
    }
    TP_PUSH(waiting, NULL);
    if (waiting.count > 1)
        tp_reject_name(error, "frame", pattern, waiting.items);
    else
        tp_error_set(error, TP_FAULT_INPUT, "the run has no frame \"%s\"", pattern);
    free(waiting.items);
    return false;
}

/* Sets the flag in `named` of each frame that the pattern fits best. */
static bool mark_named(const struct tp_results *results, const char *pattern, bool *named,
                       struct tp_error *error)
{
    enum tp_fit *fits = tp_alloc(results->frames.count, sizeof(*fits));
    for (size_t i = 0; i < results->frames.count; i++)
        fits[i] = tp_frame_fit(pattern, results->frames.items[i].id, results->frames.items[i].scene,
                               results->frames.items[i].scene_name);
    bool found = tp_mark_best_fits(fits, results->frames.count, named);
    free(fits);
    return found || reject_pattern(results, pattern, error);
}

static bool mark_cause(const struct tp_results *results, const char *id, bool *named,
                       struct tp_error *error)
{
    bool found = false;
    for (size_t i = 0; i < results->frames.count; i++) {
        const struct tp_frame_result *frame = &results->frames.items[i];
        if (tp_frame_has_cause(frame) && strcasecmp(tp_frame_cause(frame).hex, id) == 0)
            found = named[i] = true;
    }
    return found || TP_REJECT(error, "the run has no cause \"%s\"; its reports list them", id);
}

static bool reject_changed(const struct approval *approval, const char *path,
                           struct tp_error *error)
{
    return TP_REJECT(error, "%s/%s is no longer as the run saw it, " OUT_OF_DATE,
                     approval->request->golden, path);
}

static bool is_as_seen(const struct tp_golden *now, const struct tp_golden_seen *seen)
{
    if (!now->path || !seen->path)
        return !now->path && !seen->path;
    return now->is_override == seen->is_override && seen->state.image &&
           strcmp(now->image_digest.hex, seen->state.image) == 0 &&
           (!seen->state.text || strcmp(now->text_digest.hex, seen->state.text) == 0);
}

/* Whether a file that is no golden's text lies where this golden's would. */
static bool has_foreign_text(const struct approval *approval, const char *text_path)
{
    char *path = tp_format("%s/%s", approval->request->golden, text_path);
    struct tp_buffer text = {0};
    struct tp_error ignored;
    bool foreign =
        tp_file_read(path, &text, &ignored) && !tp_provenance_recognize(tp_buffer_bytes(&text));
    tp_buffer_finish(&text);
    free(path);
    return foreign;
}

/* The run's picture of a frame must be the one that its provenance describes. */
static bool stage_image(struct approval *approval, const struct tp_frame_result *frame,
                        const char *path, const char *digest, struct tp_error *error)
{
    const char *out = approval->request->out;
    struct tp_image image = {0};
    struct tp_buffer file = {0};
    bool staged = tp_run_folder_read_image(out, frame, TP_IMAGE_ACTUAL, &image, error) &&
                  (strcmp(tp_pixels_digest(&image).hex, digest) == 0 ||
                   TP_REJECT(error, "%s/%s is not the picture that the run rendered", out,
                             frame->images[TP_IMAGE_ACTUAL])) &&
                  tp_png_encode(&image, &file, error) &&
                  tp_file_batch_write(&approval->batch, path, tp_buffer_bytes(&file), error);
    tp_buffer_finish(&file);
    tp_image_finish(&image);
    return staged;
}

static bool stage_text(struct approval *approval, const char *path,
                       const struct tp_provenance *provenance, struct tp_error *error)
{
    char *text = tp_provenance_print(provenance);
    char *text_path = tp_golden_text_path(path);
    bool staged = (!has_foreign_text(approval, text_path) ||
                   TP_REJECT(error, "will not overwrite %s/%s: it is not a golden's text",
                             approval->request->golden, text_path)) &&
                  tp_file_batch_write(&approval->batch, text_path,
                                      (struct tp_bytes){text, strlen(text)}, error);
    free(text_path);
    free(text);
    return staged;
}

static void warn_of_other_device(const struct tp_golden_seen *golden, const char *path,
                                 const char *device)
{
    if (golden->driver.device && strcmp(golden->driver.device, device) != 0) {
        tp_warn("%s came from %s, and this frame from %s; --for-device would keep both", path,
                golden->driver.device, device);
    }
}

/* `now` is the golden that a check would use for the frame today. */
static bool stage_golden(struct approval *approval, const struct tp_frame_result *frame,
                         const struct tp_provenance *provenance, const struct tp_golden *now,
                         struct tp_error *error)
{
    const char *device = provenance->driver.device;
    bool is_override =
        frame->golden.is_override || (frame->approvable && approval->request->for_device);
    char *path = tp_golden_path(frame->id, is_override ? device : NULL);
    bool has_image = now->path && strcmp(now->path, path) == 0 &&
                     strcmp(now->image_digest.hex, provenance->image) == 0;
    bool has_text =
        has_image && strcmp(now->text_digest.hex, tp_provenance_digest(provenance).hex) == 0;
    /* A picture is renamed into place before its text. */
    bool was_cut_short = frame->approvable && has_image && !now->provenance.image;

    bool staged = true;
    if (!has_text && !was_cut_short && !is_as_seen(now, &frame->golden)) {
        staged = reject_changed(approval, now->path ? now->path : path, error);
    } else if (!has_text) {
        if (frame->approvable && !is_override)
            warn_of_other_device(&frame->golden, path, device);
        staged = (has_image ||
                  (frame->approvable ? stage_image(approval, frame, path, provenance->image, error)
                                     : reject_changed(approval, path, error))) &&
                 stage_text(approval, path, provenance, error);
        tp_buffer_printf(&approval->log, "%s %s/%s\n", frame->approvable ? "approved" : "refreshed",
                         approval->request->golden, path);
    }
    free(path);
    return staged;
}

static bool stage_frame(struct approval *approval, const struct tp_frame_result *frame,
                        struct tp_error *error)
{
    struct tp_provenance provenance = {0};
    struct tp_golden now = {0};
    struct tp_bytes text = {frame->provenance, strlen(frame->provenance)};
    bool parsed = tp_provenance_parse(&provenance, text, error);
    if (!parsed)
        tp_error_prefix(error, "the run's record of %s", frame->id);
    bool staged = parsed &&
                  tp_golden_load(&now, approval->request->golden, frame->id,
                                 provenance.driver.device, error) &&
                  stage_golden(approval, frame, &provenance, &now, error);
    tp_golden_finish(&now);
    tp_provenance_finish(&provenance);
    return staged;
}

static bool stage_frames(struct approval *approval, const bool *named, struct tp_error *error)
{
    const struct tp_approval_request *request = approval->request;
    size_t total = approval->results->frames.count;
    size_t refused = 0;
    for (size_t i = 0; i < total; i++) {
        const struct tp_frame_result *frame = &approval->results->frames.items[i];
        tp_progress_show(i, total, frame->id);
        bool chosen = request->all || named[i];
        bool approves = chosen && frame->approvable;
        bool refreshes =
            ((request->refresh && frame->stale) || (request->refresh_all && frame->outdated)) &&
            (chosen || !request->names->count);
        if ((approves || refreshes) && !stage_frame(approval, frame, error))
            return false;
        if (chosen && !approves && !frame->pass && !refused++)
            tp_warn("%s cannot be approved: %s", frame->id, frame->message);
    }
    if (refused > 1)
        tp_warn("nor can %zu more: see %s/" TP_HTML_REPORT, refused - 1, request->out);
    return true;
}

/* `suite` is NULL where there are no scenes to ask. */
static bool stage_removal(struct approval *approval, const struct tp_orphan *orphan,
                          const struct tp_suite *suite, struct tp_error *error)
{
    const char *folder = approval->request->golden;
    struct tp_digest_text digest;
    struct tp_error gone;
    if (!tp_orphan_digest(folder, orphan->path, &digest, &gone))
        return true;
    if (!tp_golden_lies_inside(folder, orphan->path))
        return TP_REJECT(error, "will not remove %s/%s: it lies behind a link", folder,
                         orphan->path);
    if (orphan->digest && strcmp(orphan->digest, digest.hex) != 0)
        return reject_changed(approval, orphan->path, error);
    if (suite && tp_golden_may_be_used(suite, orphan->path))
        return TP_REJECT(error, "a scene may call for %s/%s again, " OUT_OF_DATE, folder,
                         orphan->path);

    char *text_path = tp_golden_text_path(orphan->path);
    if (!has_foreign_text(approval, text_path))
        tp_file_batch_remove(&approval->batch, text_path);
    tp_file_batch_remove(&approval->batch, orphan->path);
    tp_buffer_printf(&approval->log, "removed %s/%s\n", folder, orphan->path);
    free(text_path);
    return true;
}

static bool stage_removals(struct approval *approval, const struct tp_suite *suite,
                           struct tp_error *error)
{
    TP_EACH (orphan, approval->results->orphans) {
        if (!stage_removal(approval, orphan, suite, error))
            return false;
    }
    return true;
}

/* A scene can come back with no change to its golden, so the suite is read again if it is here. */
static bool stage_pruning(struct approval *approval, struct tp_error *error)
{
    const struct tp_results *results = approval->results;
    const char *tiers = results->tiers_file;
    struct tp_suite_paths paths = {.scenes = access(results->scenes, F_OK) == 0 ? results->scenes
                                                                                : TP_DEFAULT_SCENES,
                                   .golden = approval->request->golden,
                                   .tiers = tiers && tp_file_exists(tiers) ? tiers : NULL};
    if (!results->orphans.count || results->kind == TP_RUN_SCREENSHOTS ||
        access(paths.scenes, F_OK) != 0)
        return stage_removals(approval, NULL, error);

    struct tp_suite_settings settings;
    struct tp_suite suite = {0};
    bool staged = tp_suite_settings_load(&settings, &paths, error);
    /* Only a daemon can list a model's clips. */
    struct tp_farm_options options = {.request_timeout = TP_DEFAULT_REQUEST_TIMEOUT,
                                      .tiers_file = settings.paths.tiers,
                                      .offline = !settings.models.count};
    struct tp_farm *farm = staged ? tp_farm_open(&options, error) : NULL;
    struct tp_clip_finder *clips = tp_clip_finder_create(farm);
    staged = farm && tp_suite_load(&suite, &settings, farm, clips, approval->request->out, error) &&
             stage_removals(approval, &suite, error);
    tp_suite_finish(&suite);
    tp_clip_finder_destroy(clips);
    tp_farm_close(farm);
    tp_suite_settings_finish(&settings);
    return staged;
}

static bool apply(struct approval *approval, const bool *named, struct tp_error *error)
{
    const struct tp_approval_request *request = approval->request;
    bool done = tp_file_batch_open(&approval->batch, request->golden, request->dry_run, error) &&
                stage_frames(approval, named, error) &&
                (!request->prune || stage_pruning(approval, error)) &&
                tp_file_batch_commit(&approval->batch, error);
    tp_file_batch_finish(&approval->batch);
    return done;
}

bool tp_approve(const struct tp_approval_request *request, const struct tp_results *results,
                struct tp_error *error)
{
    struct approval approval = {.request = request, .results = results};
    bool *named = tp_alloc(results->frames.count, sizeof(*named));
    bool done = true;
    TP_EACH (pattern, *request->names)
        done = done && mark_named(results, *pattern, named, error);
    TP_EACH (id, request->causes)
        done = done && mark_cause(results, *id, named, error);
    done = done && apply(&approval, named, error);
    tp_progress_clear();
    if (done) {
        printf("%s%s", approval.log.size ? approval.log.data : "nothing to approve\n",
               request->dry_run ? "that was a dry run: nothing has changed\n" : "");
    }
    tp_buffer_finish(&approval.log);
    free(named);
    return done;
}
