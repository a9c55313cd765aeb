/* Scene text, through the parser, the world and the camera. */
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
    struct tp_parser parser = {0};
    struct tp_scene scene;
    if (!tp_scene_parse_text(&parser, (struct tp_bytes){data, size}, &scene, &error) ||
        !build(&scene, &error))
        tp_require_clear(&error);
    tp_parser_finish(&parser);
    return 0;
}
