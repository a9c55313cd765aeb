#include "harness/gate/judge.h"

#include <string.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "harness/diff/limits.h"
#include "harness/gate/pictures.h"
#include "harness/gate/run_folder.h"

#define BOTH_CHANGED                                                                            \
    "Both its inputs and the driver have changed, so the limits are strict: approve it on the " \
    "golden's driver, or here if it looks right"
#define CONFLICT "its golden holds a merge conflict; approve this frame to settle it"

/* One render of a frame, and the golden for its device. Zero is none. */
struct attempt {
    cJSON *record;
    struct tp_buffer file;
    struct tp_image image;
    struct tp_digest_text digest;
    struct tp_provenance provenance;
    struct tp_golden golden;
    struct tp_changes changes;
    struct tp_image heat;
};

/* What further renders of a changed frame showed. */
enum repeat {
    REPEAT_SAME, /* or there were none */
    REPEAT_PASSED,
    REPEAT_DIFFERED,
};

static void finish(struct attempt *attempt)
{
    cJSON_Delete(attempt->record);
    tp_buffer_finish(&attempt->file);
    tp_image_finish(&attempt->image);
    tp_provenance_finish(&attempt->provenance);
    tp_golden_finish(&attempt->golden);
    tp_changes_finish(&attempt->changes);
    tp_image_finish(&attempt->heat);
}

static bool render(struct attempt *attempt, const struct tp_judge *judge, struct tp_client *client,
                   const struct tp_suite_frame *frame, struct tp_error *error)
{
    struct tp_scene_file *scene = frame->scene->file;
    cJSON *query = cJSON_CreateObject();
    if (frame->time)
        cJSON_AddNumberToObject(query, "time", *frame->time);
    if (frame->scene->settings.width)
        cJSON_AddNumberToObject(query, "width", frame->scene->settings.width);
    if (query->child)
        tp_provenance_add_json(&attempt->provenance, "/check", query);
    pthread_mutex_lock(&scene->lock);
    tp_provenance_add_scene(&attempt->provenance, scene->json);
    pthread_mutex_unlock(&scene->lock);

    tp_query_set_text(query, "tier", frame->tier);
    tp_query_set_text(query, "device", judge->farm->options->device);
    cJSON_AddTrueToObject(query, "digests");
    attempt->record = tp_client_render(client, scene, query, &attempt->file, error);
    cJSON_Delete(query);
    if (!attempt->record)
        return false;
    tp_provenance_add_record(&attempt->provenance, attempt->record);
    return tp_png_decode(tp_buffer_bytes(&attempt->file), &attempt->image, error) ||
           TP_FAIL(error, TP_FAULT_INTERNAL, "the server's picture is damaged: %s", error->detail);
}

static bool is_identical(const struct attempt *attempt)
{
    return strcmp(attempt->digest.hex, attempt->golden.image_digest.hex) == 0;
}

/* A driver that draws the same pixels is the same driver, whatever its name. */
static enum tp_golden_origin find_origin(const struct attempt *attempt)
{
    const struct tp_driver *approved = &attempt->golden.provenance.driver;
    if (!approved->device)
        return TP_ORIGIN_UNKNOWN;
    return is_identical(attempt) || tp_driver_equal(approved, &attempt->provenance.driver)
               ? TP_ORIGIN_SAME_DRIVER
               : TP_ORIGIN_OTHER_DRIVER;
}

static void compare(struct attempt *attempt, const struct tp_tolerance *tolerance,
                    struct tp_frame_result *result)
{
    const struct tp_golden *golden = &attempt->golden;
    if (!golden->image.pixels) {
        result->status = TP_STATUS_NEW;
        result->message = golden->has_conflict ? CONFLICT : "it has no golden";
        return;
    }
    if (is_identical(attempt) && !golden->has_conflict) {
        result->status = TP_STATUS_SAME;
        result->pass = true;
        return;
    }
    /* The loose limits excuse a driver, and nothing else that may have changed with it. */
    result->loose =
        find_origin(attempt) == TP_ORIGIN_OTHER_DRIVER && !attempt->changes.inputs.count;
    struct tp_comparison comparison = {.golden = &golden->image,
                                       .actual = &attempt->image,
                                       .limits = tp_tolerance_limits(tolerance, result->loose),
                                       .masks = tolerance->masks,
                                       .threads = 1,
                                       .heat = &attempt->heat};
    tp_pictures_judge(result, &comparison);
    if (golden->has_conflict) {
        result->status = TP_STATUS_CHANGED;
        result->pass = false;
        result->message =
            tp_arena_adopt(&result->arena, tp_format("%s, but " CONFLICT, result->message));
    }
}

/* The golden is looked up each time, since a fleet may answer from another device. */
static bool try_frame(struct attempt *attempt, const struct tp_judge *judge,
                      struct tp_client *client, const struct tp_suite_frame *frame,
                      struct tp_frame_result *result, struct tp_error *error)
{
    const struct tp_tolerance *tolerance = &frame->scene->settings.tolerance;
    if (!render(attempt, judge, client, frame, error))
        return false;
    if (!tp_pictures_check_masks(tolerance->masks, &attempt->image, error)) {
        tp_error_in_file(error, frame->scene->path);
        return false;
    }
    if (!tp_golden_load(&attempt->golden, judge->golden, frame->id,
                        attempt->provenance.driver.device, error))
        return false;
    attempt->digest = tp_pixels_digest(&attempt->image);
    attempt->changes = tp_changes_find(&attempt->golden.provenance, &attempt->provenance);
    compare(attempt, tolerance, result);
    return true;
}

/* A render that fails now is passed over: the first one's evidence stands. */
static enum repeat repeat_frame(const struct attempt *first, const struct tp_judge *judge,
                                struct tp_client *client, const struct tp_suite_frame *frame)
{
    enum repeat outcome = REPEAT_SAME;
    for (int i = 0; i < judge->retries && outcome != REPEAT_PASSED; i++) {
        struct attempt again = {0};
        struct tp_frame_result result = {0};
        struct tp_error ignored;
        /* A frame that passes under another driver's allowance proves nothing about the first. */
        if (try_frame(&again, judge, client, frame, &result, &ignored) &&
            tp_driver_equal(&first->provenance.driver, &again.provenance.driver) &&
            strcmp(first->digest.hex, again.digest.hex) != 0)
            outcome = result.pass ? REPEAT_PASSED : REPEAT_DIFFERED;
        tp_arena_finish(&result.arena);
        finish(&again);
    }
    return outcome;
}

static void note_render(struct tp_frame_result *result, const struct attempt *attempt)
{
    struct tp_arena *arena = &result->arena;
    result->width = attempt->image.width;
    result->height = attempt->image.height;
    result->machine = tp_arena_copy(arena, tp_json_text(attempt->record, "machine"));
    result->driver = tp_driver_copy(&attempt->provenance.driver, arena);
    const cJSON *warning = NULL;
    cJSON_ArrayForEach (warning, tp_json_member(attempt->record, "warnings")) {
        if (cJSON_IsString(warning))
            TP_PUSH(result->warnings, tp_arena_copy(arena, warning->valuestring));
    }
    tp_arena_adopt(arena, result->warnings.items);
}

static void note_golden(struct tp_frame_result *result, const struct attempt *attempt)
{
    struct tp_arena *arena = &result->arena;
    const struct tp_golden *golden = &attempt->golden;
    result->golden = (struct tp_golden_seen){
        .path = tp_arena_copy(arena, golden->path),
        .is_override = golden->is_override,
        .state = {tp_arena_copy(arena, golden->image_digest.hex),
                  tp_arena_copy(arena, golden->text_digest.hex)},
        .driver = tp_driver_copy(&golden->provenance.driver, arena),
        .same_driver = find_origin(attempt) == TP_ORIGIN_SAME_DRIVER,
    };
}

static void explain_change(struct tp_frame_result *result, const struct attempt *attempt)
{
    struct tp_arena *arena = &result->arena;
    const struct tp_changes *changes = &attempt->changes;
    enum tp_golden_origin origin = find_origin(attempt);
    result->blame = tp_blame_assign(changes, origin, attempt->record, arena);
    if (origin != TP_ORIGIN_OTHER_DRIVER || !changes->inputs.count)
        return;
    if (tp_changes_explain_passes(changes, attempt->record)) {
        result->if_same_driver =
            (struct tp_explanation){result->message, tp_blame_assign(changes, TP_ORIGIN_SAME_DRIVER,
                                                                     attempt->record, arena)};
    }
    result->message = tp_arena_adopt(arena, tp_format("%s. " BOTH_CHANGED, result->message));
}

static void note_flake(struct tp_frame_result *result, enum repeat repeat, bool strict)
{
    const char *opening = repeat == REPEAT_PASSED ? "passed when rendered again, but at first"
                                                  : "differs from one render to the next";
    result->status = TP_STATUS_FLAKY;
    result->pass = repeat == REPEAT_PASSED && !strict;
    result->message = tp_arena_adopt(&result->arena, tp_format("%s: %s", opening, result->message));
}

/* Whether the golden's text no longer says how this passing frame is made. A driver's new name
 * alone asks for no commit. */
static bool is_stale(const struct attempt *attempt)
{
    const struct tp_driver *approved = &attempt->golden.provenance.driver;
    const struct tp_driver *current = &attempt->provenance.driver;
    if (tp_driver_equal(approved, current)) {
        return attempt->changes.inputs.count || attempt->changes.passes.count ||
               (current->arithmetic && !approved->arithmetic);
    }
    return is_identical(attempt) && (!approved->device || attempt->changes.inputs.count);
}

/* Adds what `tidepool approve` would store: for a new picture, or to refresh a passing one. */
static void note_approval(struct tp_frame_result *result, struct attempt *attempt)
{
    result->approvable = result->status == TP_STATUS_CHANGED || result->status == TP_STATUS_NEW;
    result->stale = result->status <= TP_STATUS_TOLERATED && is_stale(attempt);
    if (!result->approvable && !result->stale)
        return;
    tp_provenance_set_image(&attempt->provenance,
                            result->stale ? attempt->golden.image_digest.hex : attempt->digest.hex);
    result->provenance = tp_arena_adopt(&result->arena, tp_provenance_print(&attempt->provenance));
}

static bool store_images(struct tp_frame_result *result, const struct attempt *attempt,
                         const char *out, struct tp_error *error)
{
    struct tp_buffer heat = {0};
    bool stored = !attempt->heat.pixels || tp_png_encode_fast(&attempt->heat, &heat, error);
    const struct tp_buffer *files[TP_IMAGE_ROLE_COUNT] = {
        [TP_IMAGE_ACTUAL] = &attempt->file,
        [TP_IMAGE_GOLDEN] = attempt->golden.image.pixels ? &attempt->golden.file : NULL,
        [TP_IMAGE_HEAT] = heat.size ? &heat : NULL,
    };
    for (enum tp_image_role role = 0; stored && role < TP_IMAGE_ROLE_COUNT; role++) {
        if (files[role])
            stored =
                tp_run_folder_add_image(out, result, role, tp_buffer_bytes(files[role]), error);
    }
    tp_buffer_finish(&heat);
    return stored;
}

struct tp_frame_result tp_judge_start(const struct tp_suite_frame *frame)
{
    struct tp_frame_result result =
        tp_frame_result_create(frame->id, frame->scene->path, frame->tier ? frame->tier : "");
    if (frame->time) {
        double *time = tp_arena_alloc(&result.arena, 1, sizeof(*time));
        *time = *frame->time;
        result.time = time;
    }
    return result;
}

bool tp_judge_frame(const struct tp_judge *judge, struct tp_client *client,
                    const struct tp_suite_frame *frame, struct tp_frame_result *result,
                    struct tp_error *error)
{
    double start_ms = tp_clock_ms();
    struct attempt attempt = {0};
    bool judged = try_frame(&attempt, judge, client, frame, result, error);
    if (judged) {
        if (result->status == TP_STATUS_CHANGED && !attempt.golden.has_conflict) {
            enum repeat repeat = repeat_frame(&attempt, judge, client, frame);
            if (repeat != REPEAT_SAME)
                note_flake(result, repeat, judge->strict);
            explain_change(result, &attempt);
        }
        result->seconds = (tp_clock_ms() - start_ms) / 1e3;
        note_render(result, &attempt);
        if (attempt.golden.path)
            note_golden(result, &attempt);
        note_approval(result, &attempt);
        judged =
            result->status == TP_STATUS_SAME || store_images(result, &attempt, judge->out, error);
    }
    finish(&attempt);
    return judged;
}
