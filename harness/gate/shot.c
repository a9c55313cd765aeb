#include "harness/gate/shot.h"

#include "common/file.h"
#include "common/json.h"
#include "harness/farm/named_files.h"
#include "harness/gate/frame_plan.h"
#include "harness/gate/screenshots.h"

#define SCREENSHOT_DEVICE "engine"

cJSON *tp_screenshot_settings(const struct tp_suite_frame *frame)
{
    cJSON *query = cJSON_CreateObject();
    if (frame->time)
        cJSON_AddNumberToObject(query, "time", *frame->time);
    if (frame->scene->settings.width)
        cJSON_AddNumberToObject(query, "width", frame->scene->settings.width);
    tp_query_set_text(query, "camera", frame->camera);
    return query;
}

/* With their hashes in the first request, a daemon that has the files need not ask. */
static void offer_files(struct tp_scene_file *scene, const struct tp_provenance *hint)
{
    struct tp_strings named = {0};
    tp_scene_list_named_files(scene->json, &named);
    TP_EACH (path, named) {
        if (tp_looks_like_file(*path))
            tp_scene_file_offer(scene, *path);
    }
    tp_strings_finish(&named);
    for (size_t i = 0; hint && i < hint->facts.count; i++) {
        if (hint->facts.items[i].kind == TP_FACT_ASSET)
            tp_scene_file_offer(scene, hint->facts.items[i].name);
    }
}

/* Passes on what a copy has learnt of its files, for the scene's next frame. */
static void share_files(struct tp_scene_file *scene, const struct tp_scene_file *copy)
{
    pthread_mutex_lock(&scene->lock);
    for (const char *const *key = TP_NAMES("assets", "absent"); *key; key++) {
        if (tp_json_member(copy->json, *key))
            tp_json_set(scene->json, *key, cJSON_Duplicate(tp_json_member(copy->json, *key), true));
    }
    TP_EACH (file, copy->files)
        tp_strings_add(&scene->files, "%s", *file);
    pthread_mutex_unlock(&scene->lock);
}

/* A frame that lacks a texture must never become a golden by oversight. */
static bool check_complete(const cJSON *record, const char *scene, struct tp_error *error)
{
    struct tp_buffer names = {0};
    const cJSON *name = NULL;
    cJSON_ArrayForEach (name, tp_json_member(record, "missing_files")) {
        if (cJSON_IsString(name))
            tp_buffer_list(&names, name->valuestring);
    }
    bool complete =
        !names.size || TP_REJECT(error,
                                 "%s: a model names files that are missing: %.1000s. Add them, or "
                                 "list them in the object's `known_missing`",
                                 scene, tp_buffer_text(&names));
    tp_buffer_finish(&names);
    return complete;
}

/* `flag` is the query's last parameter. It and `image` may be NULL. */
static cJSON *post(const struct tp_screenshot_request *request, struct tp_scene_file *scene,
                   const char *flag, struct tp_buffer *image, struct tp_error *error)
{
    cJSON *query = tp_screenshot_settings(request->frame);
    tp_query_set_text(query, "tier", request->frame->tier);
    tp_query_set_text(query, "device", request->device);
    cJSON_AddFalseToObject(query, "hold");
    if (flag)
        cJSON_AddTrueToObject(query, flag);
    offer_files(scene, request->hint);
    cJSON *record = tp_client_render(request->client, scene, query, image, error);
    share_files(request->frame->scene->file, scene);
    cJSON_Delete(query);
    if (check_complete(record, scene->path, error))
        return record;
    cJSON_Delete(record);
    return NULL;
}

cJSON *tp_screenshot_rehearse(const struct tp_screenshot_request *request, struct tp_strings *files,
                              struct tp_error *error)
{
    const struct tp_suite_frame *frame = request->frame;
    struct tp_scene_file *scene = tp_scene_with_edits(frame->scene->file, frame->edits, error);
    cJSON *record = scene ? post(request, scene, "dry", NULL, error) : NULL;
    for (size_t i = 0; scene && i < scene->files.count; i++)
        TP_PUSH(*files, tp_format("%s", scene->files.items[i]));
    tp_scene_file_destroy(scene);
    return record;
}

static bool render(struct tp_screenshot *shot, const struct tp_screenshot_request *request,
                   struct tp_error *error)
{
    const struct tp_suite_frame *frame = request->frame;
    struct tp_scene_file *scene = tp_scene_with_edits(frame->scene->file, frame->edits, error);
    if (!scene)
        return false;
    cJSON *settings = tp_screenshot_settings(frame);
    if (settings->child)
        tp_provenance_add_json(&shot->provenance, "/check", settings);
    cJSON_Delete(settings);
    tp_provenance_add_scene(&shot->provenance, scene->json);
    shot->record = post(request, scene, request->digests ? "digests" : NULL, &shot->file, error);
    shot->lacks_digests = !request->digests;
    tp_scene_file_destroy(scene);
    if (!shot->record)
        return false;
    tp_provenance_add_record(&shot->provenance, shot->record);
    return tp_png_decode(tp_buffer_bytes(&shot->file), &shot->image, error) ||
           TP_FAIL(error, TP_FAULT_INTERNAL, "the server's picture is damaged: %s", error->detail);
}

static bool read_screenshot(struct tp_screenshot *shot, const struct tp_screenshot_request *request,
                            struct tp_error *error)
{
    const char *path = request->frame->scene->path;
    shot->provenance.driver = (struct tp_driver){
        request->device ? request->device : SCREENSHOT_DEVICE, TP_SCREENSHOT_RENDERER, "unknown"};
    struct tp_buffer file = {0};
    if (!tp_file_read(path, &file, error))
        return false;
    bool decoded = tp_check_not_lfs_pointer(tp_buffer_bytes(&file), error) &&
                   tp_image_decode(tp_buffer_bytes(&file), &shot->image, error);
    if (!decoded)
        tp_error_prefix(error, "%s", path);
    tp_buffer_finish(&file);
    return decoded && tp_png_encode_fast(&shot->image, &shot->file, error);
}

bool tp_screenshot_take(struct tp_screenshot *shot, const struct tp_screenshot_request *request,
                        struct tp_error *error)
{
    if (!(request->frame->scene->file ? render : read_screenshot)(shot, request, error))
        return false;
    shot->digest = tp_pixels_digest(&shot->image);
    return true;
}

void tp_screenshot_finish(struct tp_screenshot *shot)
{
    cJSON_Delete(shot->record);
    tp_buffer_finish(&shot->file);
    tp_image_finish(&shot->image);
    tp_provenance_finish(&shot->provenance);
    *shot = (struct tp_screenshot){0};
}
