/* A glTF's animations, as clips. */
#include "renderer/assets/clip.h"
#include "renderer/assets/gltf/gltf.h"

static bool read_times(struct tp_gltf *gltf, const cJSON *index, struct tp_clip_channel *channel)
{
    channel->times = tp_gltf_floats(gltf, index, 1, &channel->key_count);
    if (!channel->times)
        return false;
    /* Channels share their times, which are checked once. */
    struct tp_gltf_item *accessor = tp_gltf_item(gltf, index, TP_GLTF_ACCESSORS);
    for (size_t i = 1; !accessor->accessor.rises && i < channel->key_count; i++) {
        if (channel->times[i] < channel->times[i - 1])
            return tp_gltf_reject(gltf, accessor->json, "time %zu is earlier than the last", i);
    }
    accessor->accessor.rises = true;
    return channel->key_count || tp_gltf_reject(gltf, accessor->json, "it has no keys");
}

static bool read_sampler(struct tp_gltf *gltf, const cJSON *sampler,
                         struct tp_clip_channel *channel)
{
    channel->interpolation = (unsigned)tp_gltf_choice(gltf, sampler, "interpolation",
                                                      TP_NAMES("LINEAR", "STEP", "CUBICSPLINE"));
    if (!tp_gltf_require(gltf, sampler, "input") || !tp_gltf_require(gltf, sampler, "output") ||
        !read_times(gltf, tp_json_member(sampler, "input"), channel))
        return false;
    size_t width = tp_clip_channel_width(gltf->model, channel);
    size_t components = channel->target == TP_CLIP_WEIGHTS ? 1 : width;
    size_t needed = channel->key_count * (width / components) *
                    (channel->interpolation == TP_INTERPOLATE_CUBIC ? 3 : 1);
    size_t count = 0;
    channel->values = tp_gltf_floats(gltf, tp_json_member(sampler, "output"), components, &count);
    return channel->values &&
           (count == needed ||
            tp_gltf_reject(gltf, sampler, "its %zu keys need %zu values, and it has %zu",
                           channel->key_count, needed, count));
}

struct samplers {
    const cJSON **items;
    size_t count, room;
};

/* False if it is wrong, or moves nothing that is drawn. */
static bool read_channel(struct tp_gltf *gltf, const cJSON *json, const struct samplers *samplers,
                         struct tp_clip_channel *channel)
{
    const cJSON *target = tp_json_member(json, "target");
    const struct tp_gltf_item *node = TP_GLTF_OPTIONAL(gltf, target, "node", TP_GLTF_NODES);
    size_t sampler = tp_gltf_whole(gltf, json, "sampler", SIZE_MAX);
    if (sampler >= samplers->count)
        return tp_gltf_reject(gltf, json, "its `sampler` is not one of the %zu", samplers->count);
    if (!node || !tp_gltf_require(gltf, target, "path"))
        return false;
    channel->node = node->node.place;
    channel->target = (unsigned)tp_gltf_choice(
        gltf, target, "path", TP_NAMES("translation", "rotation", "scale", "weights"));
    return tp_clip_channel_width(gltf->model, channel) &&
           read_sampler(gltf, samplers->items[sampler], channel);
}

static void read_animation(struct tp_gltf *gltf, const struct tp_gltf_item *item)
{
    struct samplers samplers = {0};
    const cJSON *list = tp_gltf_members(gltf, item->json, "samplers");
    const cJSON *json = NULL;
    cJSON_ArrayForEach (json, list)
        TP_PUSH(samplers, json);
    list = tp_gltf_members(gltf, item->json, "channels");
    struct tp_clip_channel *channels =
        tp_arena_alloc(&gltf->model->arena, (size_t)cJSON_GetArraySize(list), sizeof(*channels));
    struct tp_clip clip = {tp_gltf_name(gltf, item, TP_GLTF_ANIMATIONS, "clip"),
                           .channels = channels};
    cJSON_ArrayForEach (json, list) {
        struct tp_clip_channel *channel = &channels[clip.channel_count];
        if (!gltf->failed && read_channel(gltf, json, &samplers, channel)) {
            clip.duration = fmaxf(clip.duration, channel->times[channel->key_count - 1]);
            clip.channel_count++;
        }
    }
    free(samplers.items);
    TP_PUSH(gltf->model->clips, clip);
}

bool tp_gltf_read_animations(struct tp_gltf *gltf)
{
    TP_EACH (item, gltf->lists[TP_GLTF_ANIMATIONS])
        read_animation(gltf, item);
    return !gltf->failed;
}
