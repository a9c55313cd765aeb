/* Scene text, through the parser, the world and the camera. */
#include "renderer/scene/recent.h"
#include "renderer/world/view.h"
#include "tests/fuzz/fuzz.h"

static bool build(const struct tp_scene *scene, struct tp_error *error)
{
    struct tp_cache *cache = tp_cache_create(0);
    struct tp_loader loader = {"/nonexistent", &scene->assets, cache};
    struct tp_world world;
    struct tp_view view;
    struct tp_extras nothing = {tp_box_empty()};
    bool built =
        tp_world_init(&world, scene, scene->time, (struct tp_liquids){0}, &loader, error) &&
        tp_view_init(&view, &scene->camera, &world, 1, &nothing, error);
    for (int i = 0; built && i < 4; i++) {
        if (!glms_vec4_isvalid(view.to_view.col[i]) || !glms_vec4_isvalid(view.projection.col[i]))
            abort();
    }
    tp_world_finish(&world);
    tp_loader_finish(&loader);
    tp_cache_destroy(cache);
    return built;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tp_error error = {0};
    struct tp_recent_scene recent = {0};
    struct tp_bytes text = {data, size};
    bool parsed = tp_recent_scene_take(&recent, text, &error);
    if (parsed && !tp_recent_scene_take(&recent, text, &error))
        abort();
    if (!parsed || !build(&recent.scene, &error))
        tp_require_clear(&error);
    tp_recent_scene_finish(&recent);
    return 0;
}
