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

/* One picture of a frame, and the golden for its device. Zero is none. */
struct attempt {
    struct tp_screenshot shot;
    struct tp_golden golden;
    bool has_base; /* the golden is the base's render, and has no path */
    const char *why_no_base;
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
    tp_screenshot_finish(&attempt->shot);
    tp_golden_finish(&attempt->golden);
    tp_changes_finish(&attempt->changes);
    tp_image_finish(&attempt->heat);
}

static bool is_identical(const struct attempt *attempt)
{
    return strcmp(attempt->shot.digest.hex, attempt->golden.image_digest.hex) == 0;
}

/* A driver that draws the same pixels is the same driver, whatever its name. */
static enum tp_golden_origin find_origin(const struct attempt *attempt)
{
    const struct tp_driver *approved = &attempt->golden.provenance.driver;
    if (attempt->has_base)
        return TP_ORIGIN_BASE;
    if (!approved->device)
        return TP_ORIGIN_UNKNOWN;
    return is_identical(attempt) || tp_driver_equal(approved, &attempt->shot.provenance.driver)
               ? TP_ORIGIN_SAME_DRIVER
               : TP_ORIGIN_OTHER_DRIVER;
}

static void compare(struct attempt *attempt, const struct tp_tolerance *tolerance,
                    struct tp_frame_result *result)
{
    const struct tp_golden *golden = &attempt->golden;
    if (!golden->image.pixels) {
        result->status = TP_STATUS_NEW;
        result->message = attempt->has_base      ? attempt->why_no_base
                          : golden->has_conflict ? CONFLICT
                                                 : "it has no golden";
        return;
    }
    if (is_identical(attempt) && !golden->has_conflict) {
        result->status = TP_STATUS_SAME;
        result->pass = true;
        return;
    }
    /* The loose limits excuse a driver, and nothing else that may have changed with it. What a
     * screenshot was made from is not known. */
    result->loose = attempt->shot.record && find_origin(attempt) == TP_ORIGIN_OTHER_DRIVER &&
                    !attempt->changes.inputs.count;
    struct tp_comparison comparison = {.golden = &golden->image,
                                       .actual = &attempt->shot.image,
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

/* A base that is broken is no fault of the branch, which may be its repair. */
static bool render_base(struct attempt *attempt, const struct tp_baseline *baseline,
                        struct tp_screenshot_request request, struct tp_arena *arena,
                        struct tp_error *error)
{
    attempt->has_base = true;
    attempt->why_no_base = "the base has no such frame";
    request.frame = tp_baseline_find_twin(baseline, request.frame);
    request.hint = &attempt->shot.provenance;
    request.device = attempt->shot.provenance.driver.device;
    request.digests = true;
    if (!request.frame)
        return true;
    struct tp_screenshot base = {0};
    const char *problem = request.frame->scene->problem;
    if (problem ? TP_REJECT(error, "%s", problem) : tp_screenshot_take(&base, &request, error)) {
        attempt->golden = (struct tp_golden){.file = base.file,
                                             .image = base.image,
                                             .image_digest = base.digest,
                                             .provenance = base.provenance};
        cJSON_Delete(base.record);
        return tp_driver_equal(&base.provenance.driver, &attempt->shot.provenance.driver) ||
               TP_FAIL(error, TP_FAULT_INTERNAL,
                       "the fleet drew the base with another driver than the branch");
    }
    tp_screenshot_finish(&base);
    tp_error_prefix(error, "the base cannot be rendered");
    attempt->why_no_base = tp_arena_copy(arena, error->detail);
    return error->fault == TP_FAULT_INPUT || error->fault == TP_FAULT_TOO_LARGE;
}

static bool renders_base(const struct tp_judge *judge)
{
    return judge->baseline && judge->baseline->use == TP_BASELINE_RENDERED;
}

/* The golden is looked up after the render, since a fleet may answer from any device. */
static bool assess(struct attempt *attempt, const struct tp_judge *judge,
                   const struct tp_screenshot_request *request, struct tp_frame_result *result,
                   struct tp_error *error)
{
    const struct tp_suite_frame *frame = request->frame;
    const struct tp_tolerance *tolerance = &frame->scene->settings.tolerance;
    if (!tp_pictures_check_masks(tolerance->masks, &attempt->shot.image, error)) {
        tp_error_in_file(error, frame->scene->path);
        return false;
    }
    bool found = renders_base(judge)
                     ? render_base(attempt, judge->baseline, *request, &result->arena, error)
                     : tp_golden_load(&attempt->golden, judge->golden, frame->id,
                                      attempt->shot.provenance.driver.device, error);
    if (!found)
        return false;
    attempt->changes = tp_changes_find(&attempt->golden.provenance, &attempt->shot.provenance);
    compare(attempt, tolerance, result);
    return true;
}

/* Takes the digests of another render of the same pixels, if it has none of its own. */
static void adopt_digests(struct attempt *attempt, struct tp_screenshot *again)
{
    if (!attempt->shot.lacks_digests)
        return;
    struct tp_screenshot first = attempt->shot;
    attempt->shot = *again;
    *again = first;
    tp_changes_finish(&attempt->changes);
    attempt->changes = tp_changes_find(&attempt->golden.provenance, &attempt->shot.provenance);
}

/* A render that fails now is passed over: the first one's evidence stands. */
static enum repeat repeat_frame(struct attempt *first, const struct tp_judge *judge,
                                struct tp_screenshot_request request, int times)
{
    request.hint = &first->shot.provenance;
    request.digests = true;
    enum repeat outcome = REPEAT_SAME;
    for (int i = 0; i < times && outcome != REPEAT_PASSED; i++) {
        struct attempt again = {0};
        struct tp_frame_result result = {0};
        struct tp_error ignored;
        /* A frame that passes under another driver's allowance proves nothing about the first. */
        bool is_alike =
            tp_screenshot_take(&again.shot, &request, &ignored) &&
            tp_driver_equal(&first->shot.provenance.driver, &again.shot.provenance.driver);
        if (is_alike && strcmp(first->shot.digest.hex, again.shot.digest.hex) == 0)
            adopt_digests(first, &again.shot);
        else if (is_alike && assess(&again, judge, &request, &result, &ignored))
            outcome = result.pass ? REPEAT_PASSED : REPEAT_DIFFERED;
        tp_arena_finish(&result.arena);
        finish(&again);
    }
    return outcome;
}

static void note_render(struct tp_frame_result *result, const struct attempt *attempt)
{
    struct tp_arena *arena = &result->arena;
    result->width = attempt->shot.image.width;
    result->height = attempt->shot.image.height;
    if (attempt->shot.record)
        result->machine = tp_arena_copy(arena, tp_json_text(attempt->shot.record, "machine"));
    result->workers = tp_json_integer(attempt->shot.record, "workers");
    result->driver = tp_driver_copy(&attempt->shot.provenance.driver, arena);
    const cJSON *warning = NULL;
    cJSON_ArrayForEach (warning, tp_json_member(attempt->shot.record, "warnings")) {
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
    result->blame = tp_blame_assign(changes, origin, attempt->shot.record, arena);
    if (origin != TP_ORIGIN_OTHER_DRIVER || !changes->inputs.count)
        return;
    if (tp_changes_explain_passes(changes, attempt->shot.record)) {
        result->if_same_driver =
            (struct tp_explanation){result->message, tp_blame_assign(changes, TP_ORIGIN_SAME_DRIVER,
                                                                     attempt->shot.record, arena)};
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

/* Whether the golden's text no longer says how this passing frame is made. */
static bool is_outdated(const struct attempt *attempt)
{
    const struct tp_provenance *approved = &attempt->golden.provenance;
    const struct tp_provenance *current = &attempt->shot.provenance;
    return (is_identical(attempt) || tp_driver_equal(&approved->driver, &current->driver)) &&
           (attempt->changes.inputs.count || attempt->changes.passes.count ||
            (attempt->changes.lacks_digests && !attempt->shot.lacks_digests) ||
            !tp_provenance_has_same_maker(approved, current));
}

/* Of those, the ones that are worth a commit. A change that moves no pixel is not. */
static bool is_stale(const struct attempt *attempt)
{
    return !attempt->golden.provenance.driver.device ||
           (!is_identical(attempt) &&
            (attempt->changes.inputs.count || attempt->changes.passes.count));
}

/* A frame that has its golden's inputs, maker and pixels is taken to have its digests too. */
static bool needs_digests(const struct attempt *attempt)
{
    return !is_identical(attempt) || is_outdated(attempt);
}

/* Adds what `tidepool approve` would store: for a new picture, or to refresh a passing one. */
static void note_approval(struct tp_frame_result *result, struct attempt *attempt)
{
    result->approvable = result->status == TP_STATUS_CHANGED || result->status == TP_STATUS_NEW;
    result->outdated = result->status <= TP_STATUS_TOLERATED && !attempt->shot.lacks_digests &&
                       is_outdated(attempt);
    result->stale = result->outdated && is_stale(attempt);
    if (!result->approvable && !result->outdated)
        return;
    tp_provenance_set_image(&attempt->shot.provenance, result->outdated
                                                           ? attempt->golden.image_digest.hex
                                                           : attempt->shot.digest.hex);
    result->provenance =
        tp_arena_adopt(&result->arena, tp_provenance_print(&attempt->shot.provenance));
}

static bool store_images(struct tp_frame_result *result, const struct attempt *attempt,
                         const char *out, struct tp_error *error)
{
    struct tp_frame_images images = {&attempt->shot.file,
                                     attempt->golden.image.pixels ? &attempt->golden.file : NULL,
                                     &attempt->heat};
    return tp_run_folder_add_images(out, result, &images, error);
}

struct tp_frame_result tp_judge_start(const struct tp_suite_frame *frame)
{
    struct tp_frame_result result =
        tp_frame_result_create(frame->id, frame->scene->path, frame->tier ? frame->tier : "");
    if (frame->edits || frame->camera)
        result.scene_name = tp_arena_copy(&result.arena, frame->scene->name);
    if (frame->time) {
        double *time = tp_arena_alloc(&result.arena, 1, sizeof(*time));
        *time = *frame->time;
        result.time = time;
    }
    return result;
}

void tp_judge_skip(struct tp_frame_result *result)
{
    result->status = TP_STATUS_SAME;
    result->pass = true;
    result->skipped = true;
}

/* A golden's text lists the side files, which a scene's first request can then name. */
static bool take_shot(struct tp_screenshot *shot, const struct tp_judge *judge,
                      struct tp_screenshot_request request, struct tp_error *error)
{
    struct tp_provenance hint = {0};
    char *path = tp_golden_path(request.frame->id, NULL);
    if (tp_golden_peek(&hint, judge->golden, path))
        request.hint = &hint;
    /* With no text there is a first one to make, and with no retries no later render. */
    request.digests |= judge->digests || !request.hint || !judge->retries || renders_base(judge);
    bool taken = tp_screenshot_take(shot, &request, error);
    tp_provenance_finish(&hint);
    free(path);
    return taken;
}

bool tp_judge_frame(const struct tp_judge *judge, const struct tp_screenshot_request *request,
                    struct tp_frame_result *result, struct tp_error *error)
{
    const struct tp_suite_scene *scene = request->frame->scene;
    if (!scene->file && !tp_file_exists(scene->path)) {
        result->status = TP_STATUS_MISSING;
        result->message = "it has a golden, but no screenshot";
        return true;
    }
    double start_ms = tp_clock_ms();
    struct attempt attempt = {0};
    bool judged = take_shot(&attempt.shot, judge, *request, error) &&
                  assess(&attempt, judge, request, result, error);
    if (judged) {
        result->needs_digests = needs_digests(&attempt);
        if (result->status == TP_STATUS_CHANGED && !attempt.golden.has_conflict && scene->file) {
            enum repeat repeat = repeat_frame(&attempt, judge, *request, judge->retries);
            if (repeat != REPEAT_SAME)
                note_flake(result, repeat, judge->strict);
            explain_change(result, &attempt);
        } else if (result->needs_digests && attempt.shot.lacks_digests) {
            repeat_frame(&attempt, judge, *request, 1);
        }
        result->seconds = (tp_clock_ms() - start_ms) / 1e3;
        note_render(result, &attempt);
        if (attempt.golden.path)
            note_golden(result, &attempt);
        if (!attempt.has_base)
            note_approval(result, &attempt);
        judged = (result->status == TP_STATUS_SAME && !judge->keeps_pictures) ||
                 store_images(result, &attempt, judge->out, error);
    }
    finish(&attempt);
    return judged;
}
