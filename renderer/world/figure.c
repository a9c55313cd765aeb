#include "renderer/world/figure.h"

#include <sys/param.h>

enum {
    SWEEP_STEPS = 24
};

/* A directional light becomes a lamp this many metres away, which does not fade with distance. */
static const float directional_metres = 1e4F;
/* A light with no range reaches until it gives this little. */
static const float faintest_light = 1e-4F;

static bool choose_clip(const struct tp_model *model, const struct tp_playback *playback, int *clip,
                        struct tp_error *error)
{
    if (!playback->clip) {
        *clip = model->clips.count ? 0 : TP_NONE;
        return true;
    }
    *clip = TP_MODEL_FIND(model->clips, "clip", playback->clip, error);
    return *clip != TP_NONE;
}

static bool choose_moment(struct tp_figure *figure, double time, struct tp_error *error)
{
    const struct tp_playback *first = &figure->object->animation;
    const struct tp_playback *playbacks[] = {first, first->blend};
    struct tp_moment *moment = &figure->spec.moment;
    *moment =
        (struct tp_moment){{TP_NONE, TP_NONE}, .blend = first->blend ? first->blend->weight : 0};
    for (size_t i = 0; first->enabled && i < TP_COUNT(playbacks) && playbacks[i]; i++) {
        if (!choose_clip(figure->model, playbacks[i], &moment->clips[i], error)) {
            tp_error_locate(error, i ? "/animation/blend" : "/animation");
            return false;
        }
        if (moment->clips[i] == TP_NONE)
            continue;
        float duration = figure->model->clips.items[moment->clips[i]].duration;
        moment->times[i] = tp_playback_time(playbacks[i], duration, time);
        figure->plays |= playbacks[i]->speed != 0 && duration > 0;
    }
    return true;
}

static bool *show_scene(const struct tp_model *model, int scene, struct tp_arena *arena)
{
    bool *shown = tp_arena_alloc(arena, model->nodes.count, sizeof(*shown));
    for (size_t i = 0; model->scenes.count && i < model->scenes.items[scene].root_count; i++)
        shown[model->scenes.items[scene].roots[i]] = true;
    for (size_t i = 0; !model->scenes.count && i < model->nodes.count; i++)
        shown[i] = model->nodes.items[i].parent == TP_NONE;
    return shown;
}

static void hide_nodes(const struct tp_figure *figure, bool *shown, struct tp_loader *loader)
{
    const struct tp_model *model = figure->model;
    bool *hidden = tp_alloc(model->nodes.count, sizeof(*hidden));
    TP_EACH (pattern, figure->object->hide) {
        bool matched = false;
        TP_EACH (node, model->nodes) {
            if (!node->helper && tp_name_matches(*pattern, node->name))
                matched = hidden[node - model->nodes.items] = true;
        }
        if (!matched) {
            tp_strings_add(&loader->warnings, "%s: no node matches \"%.80s\" in `hide`",
                           figure->object->model.text, *pattern);
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const struct tp_model_node *node = &model->nodes.items[i];
        shown[i] = (shown[i] || (node->parent != TP_NONE && shown[node->parent])) &&
                   !node->hidden && !hidden[i];
    }
    free(hidden);
}

static bool choose(struct tp_figure *figure, struct tp_arena *arena, struct tp_loader *loader,
                   struct tp_error *error)
{
    const struct tp_object *object = figure->object;
    const struct tp_model *model = figure->model;
    int scene = object->scene ? TP_MODEL_FIND(model->scenes, "scene", object->scene, error)
                              : model->default_scene;
    if (scene == TP_NONE) {
        tp_error_locate(error, "/scene");
        return false;
    }
    figure->spec.variant = object->variant
                               ? TP_MODEL_FIND(model->variants, "variant", object->variant, error)
                               : TP_NONE;
    if (object->variant && figure->spec.variant == TP_NONE) {
        tp_error_locate(error, "/variant");
        return false;
    }
    bool *shown = show_scene(model, scene, arena);
    hide_nodes(figure, shown, loader);
    figure->spec.shown = shown;
    struct tp_hasher hasher = tp_hasher_start("figure");
    TP_HASH(&hasher, model->key);
    TP_HASH(&hasher, figure->spec.variant);
    tp_hasher_add(&hasher, shown, model->nodes.count);
    figure->choices = tp_hasher_end(&hasher);
    return true;
}

static struct tp_digest key_at(const struct tp_figure *figure, const char *kind,
                               const struct tp_moment *moment)
{
    struct tp_hasher hasher = tp_hasher_start(kind);
    TP_HASH(&hasher, figure->choices);
    TP_HASH(&hasher, *moment);
    return tp_hasher_end(&hasher);
}

static void destroy_pose(void *pose)
{
    tp_pose_finish(pose);
    free(pose);
}

static void strike_pose(struct tp_figure *figure, struct tp_digest key)
{
    figure->pose = figure->plays ? NULL : tp_cache_find(figure->cache, &key);
    if (figure->pose)
        return;
    figure->pose = TP_NEW(struct tp_pose);
    tp_pose_init(figure->pose, figure->model, &figure->spec, key);
    TP_EACH (part, figure->pose->parts)
        part->mesh.moves = figure->plays;
    if (!figure->plays) {
        tp_cache_add(figure->cache, &key,
                     (struct tp_cache_item){
                         figure->pose, tp_pose_bytes(figure->pose, figure->model), destroy_pose});
    }
}

static struct tp_light as_light(const struct tp_model_light *own, const mat4s *node, float scale)
{
    /* Pi lux show a white surface as white. Scaling a model scales what its lights reach. */
    bool is_directional = own->type == TP_MODEL_LIGHT_DIRECTIONAL;
    float intensity = own->intensity / (TP_TAU_F / 2) * (is_directional ? 1 : scale * scale);
    float angle = glm_clamp(own->outer_angle, 0.5F, 90);
    struct tp_light light = {
        .name = own->name,
        .type = own->type == TP_MODEL_LIGHT_SPOT ? TP_LIGHT_SPOT : TP_LIGHT_POINT,
        .position = glms_vec3(node->col[3]),
        .direction = glms_vec3_normalize(glms_vec3_negate(glms_vec3(node->col[2]))),
        .color = own->color,
        .intensity = intensity,
        .range = own->range > 0 ? own->range * scale : sqrtf(intensity / faintest_light),
        .attenuation = 2,
        .angle = angle,
        .softness = glm_clamp_zo(1 - own->inner_angle / angle),
    };
    if (is_directional) {
        light.position = tp_vec3_step(light.position, light.direction, -directional_metres);
        light.range = directional_metres * directional_metres;
        light.attenuation = 0;
    }
    return light;
}

static bool add_lights(const struct tp_figure *figure, const struct tp_body *body,
                       struct tp_world *world, struct tp_error *error)
{
    mat4s identity = glms_mat4_identity();
    struct tp_lights lights = {0};
    TP_EACH (light, figure->model->lights) {
        mat4s node = glms_mat4_mul(figure->matrix, figure->pose->skeleton.matrices[light->node]);
        if (figure->spec.shown[light->node])
            TP_PUSH(lights, as_light(light, &node, tp_mean_scale(&figure->matrix)));
    }
    bool added = tp_lamps_add(&world->lamps, &lights, &identity, body->pointer, body->moves, error);
    free(lights.items);
    return added;
}

static bool take_pose(struct tp_figure *figure, struct tp_body *body, struct tp_arena *arena,
                      struct tp_error *error)
{
    const struct tp_model *model = figure->model;
    if (!model->pieces.count && !model->cameras.count && !model->lights.count)
        return TP_REJECT(error, "it has nothing to draw");
    body->key = key_at(figure, "pose", &figure->spec.moment);
    strike_pose(figure, body->key);
    if (!figure->pose->is_finite)
        return TP_REJECT(error, "its nodes put a vertex at infinity");
    body->figure = figure;
    body->moves |= figure->plays;
    body->local_bounds = figure->pose->bounds;
    body->parts = tp_arena_alloc(arena, figure->pose->parts.count, sizeof(*body->parts));
    for (; body->part_count < figure->pose->parts.count; body->part_count++)
        body->parts[body->part_count].mesh = tp_figure_mesh(figure, figure->pose, body->part_count);
    return true;
}

bool tp_figure_add(struct tp_world *world, struct tp_body *body, struct tp_loader *loader,
                   struct tp_error *error)
{
    const struct tp_object *object = body->object;
    const struct tp_model *model = tp_model_load(loader, object->model.text, error);
    if (!model) {
        tp_error_locate(error, "/model");
        return false;
    }
    struct tp_figure *figure = tp_arena_alloc(&world->arena, 1, sizeof(*figure));
    *figure = (struct tp_figure){object, model, body->matrix, .cache = loader->cache};
    if (!choose_moment(figure, world->time, error) || !choose(figure, &world->arena, loader, error))
        return false;
    TP_PUSH(world->figures, figure);
    if (!take_pose(figure, body, &world->arena, error) ||
        !tp_figure_dress(figure, body, &world->arena, loader, error)) {
        tp_error_prefix(error, "%s", object->model.text);
        tp_error_locate(error, "/model");
        return false;
    }
    if (object->animation.enabled && !model->clips.count)
        tp_strings_add(&loader->warnings, "%s: it has no clips to play", object->model.text);
    if (!body->part_count && model->pieces.count && !object->hide.count) {
        tp_strings_add(&loader->warnings,
                       "%s: its meshes are all hidden, or in another of its scenes",
                       object->model.text);
    }
    return !tp_object_uses_model_lights(object) || add_lights(figure, body, world, error);
}

void tp_figure_finish(struct tp_figure *figure)
{
    if (figure->plays && figure->pose)
        destroy_pose(figure->pose);
}

void tp_figure_pose_at(const struct tp_figure *figure, double time, struct tp_pose *pose)
{
    const struct tp_playback *first = &figure->object->animation;
    struct tp_pose_spec spec = figure->spec;
    for (size_t i = 0; i < TP_COUNT(spec.moment.clips) && spec.moment.clips[i] != TP_NONE; i++) {
        float duration = figure->model->clips.items[spec.moment.clips[i]].duration;
        spec.moment.times[i] = tp_playback_time(i ? first->blend : first, duration, time);
    }
    tp_pose_init(pose, figure->model, &spec, key_at(figure, "pose", &spec.moment));
}

void tp_figure_pose_at_rest(const struct tp_figure *figure, struct tp_pose *pose)
{
    struct tp_pose_spec spec = figure->spec;
    spec.moment = (struct tp_moment){{TP_NONE, TP_NONE}};
    tp_pose_init(pose, figure->model, &spec, key_at(figure, "pose", &spec.moment));
}

const struct tp_mesh *tp_figure_mesh(const struct tp_figure *figure, const struct tp_pose *pose,
                                     size_t part)
{
    const struct tp_pose_part *own = &pose->parts.items[part];
    return own->geometry == TP_NONE ? &own->mesh
                                    : &figure->model->geometries.items[own->geometry].mesh;
}

void tp_figure_hash_play(const struct tp_figure *figure, struct tp_hasher *hasher)
{
    const struct tp_playback *first = &figure->object->animation;
    TP_HASH(hasher, figure->choices);
    TP_HASH(hasher, figure->spec.moment.clips);
    TP_HASH(hasher, figure->spec.moment.blend);
    for (const struct tp_playback *each = first; each; each = each == first ? first->blend : NULL) {
        double numbers[] = {each->start, each->offset, each->speed, each->loop};
        TP_HASH(hasher, numbers);
    }
}

/* Even steps, and then a choice of the keys of the channel that has most, where poses are extreme.
 */
static float sweep_time(const struct tp_clip *clip, size_t step)
{
    if (step <= SWEEP_STEPS || !clip->channel_count)
        return clip->duration * (float)MIN(step, SWEEP_STEPS) / SWEEP_STEPS;
    const struct tp_clip_channel *busiest = clip->channels;
    for (size_t i = 1; i < clip->channel_count; i++)
        busiest = clip->channels[i].key_count > busiest->key_count ? &clip->channels[i] : busiest;
    return busiest->times[(step - SWEEP_STEPS - 1) * busiest->key_count / SWEEP_STEPS];
}

struct tp_box tp_figure_sweep(const struct tp_figure *figure)
{
    if (!figure->plays)
        return figure->pose->bounds;
    struct tp_pose_spec spec = figure->spec;
    spec.moment.times[0] = spec.moment.times[1] = 0;
    struct tp_digest key = key_at(figure, "sweep", &spec.moment);
    struct tp_box *swept = tp_cache_find(figure->cache, &key);
    if (swept)
        return *swept;
    swept = TP_NEW(struct tp_box);
    *swept = tp_box_empty();
    for (size_t step = 0; step <= (size_t)2 * SWEEP_STEPS; step++) {
        for (size_t i = 0; i < TP_COUNT(spec.moment.clips) && spec.moment.clips[i] != TP_NONE; i++)
            spec.moment.times[i] =
                sweep_time(&figure->model->clips.items[spec.moment.clips[i]], step);
        struct tp_pose pose;
        tp_pose_init(&pose, figure->model, &spec, key);
        if (pose.is_finite)
            tp_box_merge(swept, &pose.bounds);
        tp_pose_finish(&pose);
    }
    if (tp_box_is_empty(swept))
        tp_box_add(swept, glms_vec3_zero());
    tp_cache_add(figure->cache, &key, (struct tp_cache_item){swept, sizeof(*swept), free});
    return *swept;
}
