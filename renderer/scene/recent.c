#include "renderer/scene/recent.h"

#include <string.h>

#include "common/json.h"

void tp_recent_scene_finish(struct tp_recent_scene *recent)
{
    tp_parser_finish(&recent->parser);
    tp_parser_finish(&recent->camera_parser);
    tp_buffer_finish(&recent->text);
    *recent = (struct tp_recent_scene){0};
}

/* What `text` has in place of the camera, if all else is the same; or zero. */
static struct tp_bytes find_camera(const struct tp_recent_scene *recent, struct tp_bytes text)
{
    const char *old = recent->text.data;
    const char *new = text.data;
    size_t before = (size_t)((const char *)recent->camera.data - old);
    size_t after = recent->text.size - before - recent->camera.size;
    if (text.size <= before + after || new[before] != '{' || memcmp(old, new, before) != 0 ||
        memcmp(old + recent->text.size - after, new + text.size - after, after) != 0)
        return (struct tp_bytes){0};
    return (struct tp_bytes){new + before, text.size - before - after};
}

/* Only strict JSON will do, since a comment might run on over what follows it. */
static bool take_camera(struct tp_recent_scene *recent, struct tp_bytes text)
{
    if (!text.size || recent->values + tp_json_count_values(text) > TP_MAX_SCENE_VALUES)
        return false;
    struct tp_error reported_for_the_whole;
    tp_parser_finish(&recent->camera_parser);
    cJSON *json = tp_json_parse(text, &reported_for_the_whole);
    bool parsed = json && tp_parse(&recent->camera_parser, &tp_camera_table, json,
                                   &recent->scene.camera, &reported_for_the_whole);
    cJSON_Delete(json);
    return parsed;
}

static bool is_repeated(struct tp_recent_scene *recent, struct tp_bytes text)
{
    if (recent->camera.size)
        return take_camera(recent, find_camera(recent, text));
    return text.size && text.size == recent->text.size &&
           memcmp(text.data, recent->text.data, text.size) == 0;
}

/* A camera that could not be parsed by itself is left as a part of the whole. */
static void note_camera(struct tp_recent_scene *recent)
{
    struct tp_bytes camera = tp_json_locate_object(tp_buffer_text(&recent->text), "camera");
    recent->values =
        tp_json_count_values(tp_buffer_bytes(&recent->text)) - tp_json_count_values(camera);
    struct tp_error ignored;
    cJSON *json = camera.size ? tp_json_parse(camera, &ignored) : NULL;
    if (json)
        recent->camera = camera;
    cJSON_Delete(json);
}

bool tp_recent_scene_take(struct tp_recent_scene *recent, struct tp_bytes text,
                          struct tp_error *error)
{
    if (is_repeated(recent, text))
        return true;
    tp_recent_scene_finish(recent);
    if (!tp_scene_parse_text(&recent->parser, text, &recent->scene, error))
        return false;
    tp_buffer_append(&recent->text, text.data, text.size);
    note_camera(recent);
    return true;
}
