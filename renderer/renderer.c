#include "common/json.h"
#include "renderer/gpu/timer.h"
#include "renderer/task.h"

struct tp_renderer *tp_renderer_create(const char *device_id, const char *asset_folder,
                                       size_t cache_bytes, struct tp_error *error)
{
    struct tp_renderer *renderer = TP_NEW(struct tp_renderer);
    if (!tp_gpu_init(&renderer->gpu, device_id, cache_bytes, error)) {
        free(renderer);
        return NULL;
    }
    renderer->cache = tp_cache_create_within(renderer->gpu.cache);
    renderer->asset_folder = tp_format("%s", asset_folder);
    renderer->compilers.folder = tp_compilers_folder();
    return renderer;
}

void tp_renderer_cache_figures(struct tp_renderer *renderer, const char *folder)
{
    renderer->compilers.cache = folder;
}

void tp_renderer_destroy(struct tp_renderer *renderer)
{
    if (!renderer)
        return;
    tp_recent_scene_finish(&renderer->last);
    tp_compilers_finish(&renderer->compilers);
    tp_cache_destroy(renderer->cache);
    tp_gpu_finish(&renderer->gpu);
    free(renderer->asset_folder);
    free(renderer);
}

bool tp_renderer_is_usable(const struct tp_renderer *renderer)
{
    return !renderer->gpu.lost;
}

cJSON *tp_renderer_describe(const struct tp_renderer *renderer)
{
    const struct tp_gpu *gpu = &renderer->gpu;
    const struct tp_capabilities *can = &gpu->capabilities;
    cJSON *json = tp_device_to_json(gpu);
    tp_json_add_text(json, "clock",
                     tp_clock_name(can->timer_bits ? TP_CLOCK_GPU : TP_CLOCK_FENCED));

    cJSON *names = cJSON_AddArrayToObject(json, "tiers");
    struct tp_parser parser = {0};
    struct tp_tiers tiers;
    struct tp_error ignored;
    tp_tiers_resolve(&parser, NULL, &tiers, &ignored);
    TP_EACH (tier, tiers) {
        if (tp_gpu_meets(gpu, tier, &ignored))
            cJSON_AddItemToArray(names, tp_json_create_text(tier->name));
    }
    tp_parser_finish(&parser);

    cJSON *capabilities = cJSON_AddObjectToObject(json, "capabilities");
    cJSON_AddBoolToObject(capabilities, "desktop_gl", gpu->device.desktop_gl);
    cJSON_AddBoolToObject(capabilities, "gles3", can->gles3);
    cJSON_AddBoolToObject(capabilities, "half_targets", can->half_targets);
    cJSON_AddNumberToObject(capabilities, "max_samples", can->max_samples);
    cJSON_AddNumberToObject(capabilities, "max_size", can->max_size);
    cJSON_AddNumberToObject(capabilities, "timer_bits", can->timer_bits);
    return json;
}

static void add_cache(cJSON *list, const char *name, const struct tp_cache *cache)
{
    struct tp_cache_stats stats = tp_cache_stats(cache);
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "name", name);
    cJSON_AddNumberToObject(json, "bytes", (double)stats.bytes);
    cJSON_AddNumberToObject(json, "items", (double)stats.items);
    cJSON_AddNumberToObject(json, "hits", (double)stats.hits);
    cJSON_AddNumberToObject(json, "misses", (double)stats.misses);
    cJSON_AddItemToArray(list, json);
}

cJSON *tp_renderer_stats(const struct tp_renderer *renderer)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *caches = cJSON_AddArrayToObject(json, "caches");
    add_cache(caches, "world", renderer->cache);
    add_cache(caches, "gpu", renderer->gpu.cache);
    cJSON_AddNumberToObject(json, "gl_objects", (double)tp_cache_stats(renderer->gpu.cache).items);
    return json;
}
