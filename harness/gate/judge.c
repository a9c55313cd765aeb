#include "harness/gate/judge.h"

#include <string.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "harness/diff/verdict.h"
#include "harness/gate/blame.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/golden.h"
#include "harness/gate/results.h"

/* One render of a frame, and how it compares. Zero is none. */
struct attempt {
    cJSON *record;
    struct tp_buffer file;
    struct tp_image image;
    struct tp_provenance provenance;
    struct tp_golden golden;
    struct tp_comparison comparison;
    struct tp_verdict verdict;
    struct tp_image heat;
    enum tp_status status;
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

static enum tp_status compare(struct attempt *attempt, const struct tp_tolerance *tolerance)
{
    const struct tp_golden *golden = &attempt->golden;
    if (!golden->path)
        return TP_STATUS_NEW;
    if (golden->image.width == attempt->image.width &&
        golden->image.height == attempt->image.height &&
        memcmp(golden->image.pixels, attempt->image.pixels, tp_image_bytes(&golden->image)) == 0)
        return TP_STATUS_SAME;
    /* A golden from no known driver earns no allowance. */
    bool strictly =
        !golden->provenance.device || tp_same_driver(&golden->provenance, &attempt->provenance);
    attempt->comparison = (struct tp_comparison){.golden = &golden->image,
                                                 .actual = &attempt->image,
                                                 .limits = tp_tolerance_limits(tolerance, strictly),
                                                 .masks = tolerance->masks,
                                                 .threads = 1,
                                                 .heat = &attempt->heat};
    attempt->verdict = tp_verdict_reach(&attempt->comparison);
    return attempt->verdict.pass ? TP_STATUS_TOLERATED : TP_STATUS_CHANGED;
}

/* The golden is looked up each time, since a fleet may answer from another device. */
static bool try_frame(struct attempt *attempt, const struct tp_judge *judge,
                      struct tp_client *client, const struct tp_suite_frame *frame,
                      struct tp_error *error)
{
    if (!render(attempt, judge, client, frame, error) ||
        !tp_golden_load(&attempt->golden, judge->golden, frame->id, attempt->provenance.device,
                        error))
        return false;
    attempt->status = compare(attempt, &frame->scene->settings.tolerance);
    return true;
}

static bool same_picture(const struct attempt *a, const struct attempt *b)
{
    return strcmp(tp_pixels_digest(&a->image).hex, tp_pixels_digest(&b->image).hex) == 0;
}

/* A render that fails now is passed over: the first one's evidence stands. */
static enum repeat repeat_frame(const struct attempt *first, const struct tp_judge *judge,
                                struct tp_client *client, const struct tp_suite_frame *frame)
{
    enum repeat outcome = REPEAT_SAME;
    for (int i = 0; i < judge->retries && outcome != REPEAT_PASSED; i++) {
        struct attempt again = {0};
        struct tp_error ignored;
        /* A frame that passes under another driver's allowance proves nothing about the first. */
        if (try_frame(&again, judge, client, frame, &ignored) &&
            tp_same_driver(&first->provenance, &again.provenance) && !same_picture(first, &again))
            outcome = again.status <= TP_STATUS_TOLERATED ? REPEAT_PASSED : REPEAT_DIFFERED;
        finish(&again);
    }
    return outcome;
}

static cJSON *create_entry(const struct tp_suite_frame *frame, enum tp_status status, bool pass,
                           const char *message)
{
    cJSON *entry = cJSON_CreateObject();
    tp_json_add_text(entry, "id", frame->id);
    tp_json_add_text(entry, "name", tp_frame_name(frame->id));
    tp_json_add_text(entry, "scene", frame->scene->path);
    tp_json_add_text(entry, "tier", frame->tier ? frame->tier : "");
    if (frame->time)
        cJSON_AddNumberToObject(entry, "time", *frame->time);
    tp_json_add_text(entry, "status", tp_status_names[status]);
    cJSON_AddBoolToObject(entry, "pass", pass);
    tp_json_add_text(entry, "message", message);
    return entry;
}

cJSON *tp_judge_error_entry(const struct tp_suite_frame *frame, const struct tp_error *error)
{
    cJSON *entry = create_entry(frame, TP_STATUS_ERROR, false, error->detail);
    cJSON_AddBoolToObject(entry, "farm_fault", tp_exit_for(error) == TP_EXIT_FARM);
    return entry;
}

static char *describe(const struct attempt *attempt, enum repeat repeat)
{
    static const char *const openings[] = {
        [REPEAT_SAME] = "",
        [REPEAT_PASSED] = "passed when rendered again, but at first: ",
        [REPEAT_DIFFERED] = "differs from one render to the next: ",
    };
    if (attempt->status == TP_STATUS_SAME || attempt->status == TP_STATUS_NEW)
        return tp_format("%s", attempt->status == TP_STATUS_NEW ? "it has no golden" : "");
    char *verdict = tp_verdict_describe(&attempt->verdict);
    char *message = tp_format("%s%s", openings[repeat], verdict);
    free(verdict);
    return message;
}

static void add_render(cJSON *entry, const struct attempt *attempt)
{
    cJSON_AddNumberToObject(entry, "width", attempt->image.width);
    cJSON_AddNumberToObject(entry, "height", attempt->image.height);
    tp_json_add_text(entry, "machine", tp_json_text(attempt->record, "machine"));
    cJSON_AddItemToObject(entry, "device", tp_driver_to_json(&attempt->provenance));
    const cJSON *warnings = tp_json_member(attempt->record, "warnings");
    cJSON_AddItemToObject(entry, "warnings",
                          warnings ? cJSON_Duplicate(warnings, true) : cJSON_CreateArray());
}

static void add_comparison(cJSON *entry, const struct attempt *attempt)
{
    const struct tp_provenance *approved = &attempt->golden.provenance;
    cJSON *golden = cJSON_AddObjectToObject(entry, "golden");
    tp_json_add_text(golden, "path", attempt->golden.path);
    cJSON_AddBoolToObject(golden, "override", attempt->golden.is_override);
    if (approved->device)
        cJSON_AddItemToObject(golden, "device", tp_driver_to_json(approved));
    cJSON_AddBoolToObject(golden, "same_driver", tp_same_driver(approved, &attempt->provenance));
    if (attempt->status != TP_STATUS_SAME) {
        cJSON_AddItemToObject(entry, "verdict",
                              tp_verdict_to_json(&attempt->verdict, &attempt->comparison));
    }
    if (attempt->status == TP_STATUS_CHANGED)
        cJSON_AddItemToObject(entry, "blame",
                              tp_blame(approved, &attempt->provenance, attempt->record));
}

/* Adds what `tidepool approve` would store: for a new picture, or to refresh a passing one. */
static void add_approval(cJSON *entry, struct attempt *attempt, enum repeat repeat)
{
    const struct tp_provenance *approved = &attempt->golden.provenance;
    bool passed = attempt->status <= TP_STATUS_TOLERATED;
    bool approvable = !passed && repeat == REPEAT_SAME;
    bool stale =
        passed && (approved->device ? tp_provenance_is_stale(approved, &attempt->provenance)
                                    : attempt->status == TP_STATUS_SAME);
    cJSON_AddBoolToObject(entry, "approvable", approvable);
    cJSON_AddBoolToObject(entry, "stale", stale);
    if (!approvable && !stale)
        return;
    const struct tp_image *kept = stale ? &attempt->golden.image : &attempt->image;
    tp_provenance_set_image(&attempt->provenance, tp_pixels_digest(kept).hex);
    char *text = tp_provenance_print(&attempt->provenance);
    tp_json_add_text(entry, "provenance", text);
    free(text);
}

static bool store_images(cJSON *entry, const struct attempt *attempt, const char *out,
                         struct tp_error *error)
{
    struct tp_buffer heat = {0};
    bool stored = !attempt->heat.pixels || tp_png_encode_fast(&attempt->heat, &heat, error);
    const struct {
        const char *role;
        const struct tp_buffer *file;
    } pictures[] = {{"actual", &attempt->file}, {"golden", &attempt->golden.file}, {"heat", &heat}};
    cJSON *images = cJSON_AddObjectToObject(entry, "images");
    for (size_t i = 0; stored && i < TP_COUNT(pictures); i++) {
        if (!pictures[i].file->size)
            continue;
        char *relative = tp_results_image_path(tp_json_text(entry, "id"), pictures[i].role);
        char *path = tp_format("%s/%s", out, relative);
        stored = tp_file_write(path, tp_buffer_bytes(pictures[i].file), error);
        tp_json_add_text(images, pictures[i].role, relative);
        free(path);
        free(relative);
    }
    tp_buffer_finish(&heat);
    return stored;
}

cJSON *tp_judge_frame(const struct tp_judge *judge, struct tp_client *client,
                      const struct tp_suite_frame *frame, struct tp_error *error)
{
    double start_ms = tp_clock_ms();
    struct attempt attempt = {0};
    if (!try_frame(&attempt, judge, client, frame, error)) {
        finish(&attempt);
        return NULL;
    }
    enum repeat repeat = attempt.status == TP_STATUS_CHANGED
                             ? repeat_frame(&attempt, judge, client, frame)
                             : REPEAT_SAME;
    bool pass =
        attempt.status <= TP_STATUS_TOLERATED || (repeat == REPEAT_PASSED && !judge->strict);
    char *message = describe(&attempt, repeat);
    cJSON *entry = create_entry(frame, repeat == REPEAT_SAME ? attempt.status : TP_STATUS_FLAKY,
                                pass, message);
    free(message);
    tp_json_add_rounded(entry, "seconds", (tp_clock_ms() - start_ms) / 1e3, 3);
    add_render(entry, &attempt);
    if (attempt.golden.path)
        add_comparison(entry, &attempt);
    add_approval(entry, &attempt, repeat);
    if (attempt.status != TP_STATUS_SAME && !store_images(entry, &attempt, judge->out, error)) {
        cJSON_Delete(entry);
        entry = NULL;
    }
    finish(&attempt);
    return entry;
}
