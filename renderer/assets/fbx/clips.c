/* An FBX file's takes, as clips. Its curves move single angles about pivots, so each Model is
 * sampled: at its keys, and at a steady rate wherever it would not go straight between them. */
#include <string.h>

#include "renderer/assets/fbx/curve.h"
#include "renderer/assets/fbx/fbx.h"

enum {
    SAMPLES_IN_SECOND = 60,
    MOST_SAMPLES_IN_SPAN = 600,
    CURVES_IN_TRACK = 3 * TP_FBX_MOTION_COUNT,
};

static const float straight_degrees = 10; /* the most that an angle may change between samples */
static const double instant = 1e-4;       /* seconds, which a step takes */

struct times {
    double *items;
    size_t count, room;
};

/* What one take does to one place. */
struct track {
    struct tp_fbx_curve curves[CURVES_IN_TRACK];
    float fallbacks[CURVES_IN_TRACK];
};

struct shape_track {
    const struct tp_fbx_object *channel;
    struct tp_fbx_curve curve;
};

struct take {
    struct tp_fbx *fbx;
    double start;
    double end;
    struct track **tracks; /* for each place, or NULL */
    TP_ARRAY(struct shape_track) shapes;
    TP_ARRAY(struct tp_clip_channel) channels;
    struct tp_arena arena;
};

static bool read_curve(struct take *take, const struct tp_fbx_object *driver, const char *property,
                       struct tp_fbx_curve *curve, struct tp_error *error)
{
    TP_EACH (link, driver->links) {
        if (tp_fbx_is(link->property, property)) {
            *curve = tp_fbx_curve_read(link->child->record);
            tp_arena_adopt(&take->arena, curve->items);
            if (tp_fbx_child(link->child->record, "Pre-Extrapolation").name.size ||
                tp_fbx_child(link->child->record, "Post-Extrapolation").name.size)
                TP_IGNORE(take->fbx->import, "how curves go on beyond their keys");
            return tp_import_charge(take->fbx->import,
                                    (double)(curve->room * sizeof(*curve->items)), error);
        }
    }
    return true;
}

static struct track *track_of(struct take *take, int place)
{
    if (!take->tracks[place]) {
        take->tracks[place] = tp_arena_alloc(&take->arena, 1, sizeof(struct track));
        memcpy(take->tracks[place]->fallbacks, take->fbx->places.items[place].placement.motions,
               sizeof(take->tracks[place]->fallbacks));
    }
    return take->tracks[place];
}

static bool read_driver(struct take *take, const struct tp_fbx_object *driver,
                        struct tp_error *error)
{
    static const char *const motions[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    const struct tp_fbx_object *driven = driver->driven;
    if (!driven || driven->index == TP_NONE)
        return true;
    if (tp_fbx_is(driven->record.name, "Deformer")) {
        TP_PUSH(take->shapes, (struct shape_track){driven});
        return read_curve(take, driver, "d|DeformPercent",
                          &take->shapes.items[take->shapes.count - 1].curve, error);
    }
    for (int i = 0; tp_fbx_is(driven->record.name, "Model") && i < CURVES_IN_TRACK; i++) {
        if (!tp_fbx_is(driver->driven_property, motions[i / 3]))
            continue;
        struct track *track = track_of(take, driven->index);
        tp_fbx_property(driver->record, axes[i % 3], &track->fallbacks[i], 1);
        if (!read_curve(take, driver, axes[i % 3], &track->curves[i], error))
            return false;
    }
    return true;
}

static void widen(struct take *take, const struct tp_fbx_curve *curve)
{
    if (curve->count) {
        take->start = fmin(take->start, curve->items[0].time);
        take->end = fmax(take->end, curve->items[curve->count - 1].time);
    }
}

/* A take states its span, or else has that of its keys. */
static void find_span(struct take *take, struct tp_fbx_record stack)
{
    take->start = (double)tp_fbx_raw_property(stack, "LocalStart").integer / TP_FBX_TICKS;
    take->end = (double)tp_fbx_raw_property(stack, "LocalStop").integer / TP_FBX_TICKS;
    if (take->end > take->start)
        return;
    take->start = DBL_MAX;
    take->end = -DBL_MAX;
    for (size_t i = 0; i < CURVES_IN_TRACK * take->fbx->places.count; i++) {
        if (take->tracks[i / CURVES_IN_TRACK])
            widen(take, &take->tracks[i / CURVES_IN_TRACK]->curves[i % CURVES_IN_TRACK]);
    }
    TP_EACH (shape, take->shapes)
        widen(take, &shape->curve);
    if (take->start > take->end)
        take->start = take->end = 0;
}

static void add_time(const struct take *take, double time, struct times *times)
{
    if (time > take->start && time < take->end)
        TP_PUSH(*times, time);
}

/* The samples lie on one grid for all curves, so that they merge. */
static bool add_times(const struct take *take, const struct tp_fbx_curve *curve, bool is_angle,
                      struct times *times, struct tp_error *error)
{
    for (size_t i = 0; i < curve->count; i++) {
        const struct tp_fbx_key *key = &curve->items[i];
        const struct tp_fbx_key *next = key + (i + 1 < curve->count);
        size_t before = times->count;
        add_time(take, key->time, times);
        float change = fabsf(next->value - key->value);
        if (key->span >= TP_FBX_SPAN_HOLD) {
            add_time(take,
                     key->span == TP_FBX_SPAN_HOLD ? next->time - instant : key->time + instant,
                     times);
        } else if ((is_angle && change > straight_degrees) ||
                   (key->span == TP_FBX_SPAN_CUBIC &&
                    (change > 0 || key->slopes[0] != 0 || key->slopes[1] != 0))) {
            double step =
                fmax(1.0 / SAMPLES_IN_SECOND, (next->time - key->time) / MOST_SAMPLES_IN_SPAN);
            for (int64_t sample = (int64_t)floor(key->time / step) + 1;
                 (double)sample * step < next->time; sample++)
                add_time(take, (double)sample * step, times);
        }
        if (!tp_import_charge(take->fbx->import, (double)((times->count - before) * sizeof(double)),
                              error))
            return false;
    }
    return true;
}

static int by_time(const void *a, const void *b)
{
    return TP_ORDER(*(const double *)a, *(const double *)b);
}

/* Sorts the times and drops repeats, and returns them as the clip's own. NULL if they are too many
 * for `floats` values each. */
static const float *settle(struct take *take, struct times *times, size_t floats,
                           struct tp_error *error)
{
    TP_PUSH(*times, take->start);
    TP_PUSH(*times, take->end);
    TP_SORT(*times, by_time);
    size_t count = 1;
    TP_EACH (time, *times) {
        if (*time - times->items[count - 1] > instant / 2)
            times->items[count++] = *time;
    }
    times->count = count;
    if (!tp_import_charge(take->fbx->import, (double)(count * (floats + 1) * sizeof(float)), error))
        return NULL;
    float *own = tp_arena_alloc(&take->fbx->model->arena, count, sizeof(*own));
    for (size_t i = 0; i < count; i++)
        own[i] = (float)(times->items[i] - take->start);
    return own;
}

static float *add_channel(struct take *take, struct tp_clip_channel channel, size_t width)
{
    float *values =
        tp_arena_alloc(&take->fbx->model->arena, channel.key_count * width, sizeof(*values));
    channel.values = values;
    TP_PUSH(take->channels, channel);
    return values;
}

static struct tp_fbx_placement placement_at(const struct take *take, int place, double time)
{
    struct tp_fbx_placement placement = take->fbx->places.items[place].placement;
    const struct track *track = take->tracks[place];
    for (int i = 0; track && i < CURVES_IN_TRACK; i++)
        placement.motions[i / 3].raw[i % 3] =
            tp_fbx_curve_at(&track->curves[i], time, track->fallbacks[i]);
    return placement;
}

static void sample_place(struct take *take, const struct tp_fbx_place *place,
                         const struct times *times, struct tp_clip_channel channel)
{
    bool unscales = place->unscaling_node != TP_NONE;
    float *values[2][TP_FBX_MOTION_COUNT] = {0};
    for (int side = 0; side <= unscales; side++) {
        channel.node = side ? place->unscaling_node : place->node;
        for (channel.target = 0; channel.target < TP_CLIP_WEIGHTS; channel.target++)
            values[side][channel.target] =
                add_channel(take, channel, channel.target == TP_CLIP_ROTATION ? 4 : 3);
    }
    for (size_t i = 0; i < times->count; i++) {
        struct tp_fbx_placement own = placement_at(take, place->object->index, times->items[i]);
        struct tp_fbx_placement parent =
            unscales ? placement_at(take, place->parent->index, times->items[i]) : own;
        struct tp_trs solved[2];
        tp_fbx_solve(&own, unscales ? &parent.motions[TP_FBX_SCALING] : NULL, &solved[0],
                     &solved[1]);
        for (int side = 0; side <= unscales; side++) {
            memcpy(values[side][TP_CLIP_TRANSLATION] + 3 * i, &solved[side].translation,
                   sizeof(vec3s));
            memcpy(values[side][TP_CLIP_ROTATION] + 4 * i, &solved[side].rotation, sizeof(vec4s));
            memcpy(values[side][TP_CLIP_SCALE] + 3 * i, &solved[side].scale, sizeof(vec3s));
        }
    }
}

static bool bake_place(struct take *take, const struct tp_fbx_place *place, struct tp_error *error)
{
    const struct track *own = take->tracks[place->object->index];
    const struct track *parent =
        place->unscaling_node == TP_NONE ? NULL : take->tracks[place->parent->index];
    if (!own && !parent)
        return true;
    struct times times = {0};
    bool fits = true;
    for (int i = 0; fits && i < CURVES_IN_TRACK; i++) {
        fits =
            (!own || add_times(take, &own->curves[i], i / 3 == TP_FBX_ROTATION, &times, error)) &&
            (!parent || i / 3 != TP_FBX_SCALING ||
             add_times(take, &parent->curves[i], false, &times, error));
    }
    const float *settled =
        fits ? settle(take, &times, 2 * sizeof(struct tp_trs) / sizeof(float), error) : NULL;
    if (settled)
        sample_place(take, place, &times,
                     (struct tp_clip_channel){.key_count = times.count, .times = settled});
    free(times.items);
    return settled;
}

static int by_weight(const void *a, const void *b)
{
    return TP_ORDER(((const struct shape_track *)a)->channel->last_weight,
                    ((const struct shape_track *)b)->channel->last_weight);
}

/* These shapes are all of one node. */
static bool bake_shapes(struct take *take, const struct shape_track *shapes, size_t count,
                        struct tp_error *error)
{
    const struct tp_model *model = take->fbx->model;
    const struct tp_model_node *node = &model->nodes.items[shapes->channel->index];
    struct times times = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++)
        fits = add_times(take, &shapes[i].curve, false, &times, error);
    const float *settled = fits ? settle(take, &times, node->weight_count, error) : NULL;
    struct tp_clip_channel channel = {shapes->channel->index, TP_CLIP_WEIGHTS,
                                      .key_count = times.count, .times = settled};
    float *weights = settled ? add_channel(take, channel, node->weight_count) : NULL;
    for (size_t key = 0; weights && key < times.count; key++, weights += node->weight_count) {
        memcpy(weights, &model->weights.items[node->first_weight],
               node->weight_count * sizeof(float));
        for (size_t i = 0; i < count; i++) {
            float *weight = &weights[shapes[i].channel->last_weight - node->first_weight];
            *weight = tp_fbx_curve_at(&shapes[i].curve, times.items[key], *weight * 100) / 100;
        }
    }
    free(times.items);
    return settled;
}

static bool bake(struct take *take, const struct tp_fbx_object *stack, struct tp_error *error)
{
    size_t cursor = 0;
    const struct tp_fbx_object *base = tp_fbx_next(stack, "AnimationLayer", NULL, &cursor);
    if (tp_fbx_next(stack, "AnimationLayer", NULL, &cursor))
        TP_IGNORE(take->fbx->import, "all but the first layer of an animation");
    TP_FBX_EACH (driver, base, "AnimationCurveNode", NULL) {
        if (!read_driver(take, driver, error))
            return false;
    }
    find_span(take, stack->record);
    TP_EACH (place, take->fbx->places) {
        if (!bake_place(take, place, error))
            return false;
    }
    TP_SORT(take->shapes, by_weight);
    const struct shape_track *shapes = take->shapes.items;
    for (size_t first = 0, end = 0; first < take->shapes.count; first = end) {
        while (end < take->shapes.count &&
               shapes[end].channel->index == shapes[first].channel->index)
            end++;
        if (!bake_shapes(take, shapes + first, end - first, error))
            return false;
    }
    return true;
}

bool tp_fbx_read_clips(struct tp_fbx *fbx, struct tp_error *error)
{
    struct tp_model *model = fbx->model;
    struct tp_fbx_record record;
    bool baked = true;
    /* In the file's order, since the first clip is a scene's default. */
    for (struct tp_fbx_record list = tp_fbx_child(fbx->root, "Objects");
         baked && tp_fbx_take_child(&list, &record);) {
        const struct tp_fbx_object *stack = tp_fbx_is(record.name, "AnimationStack")
                                                ? tp_fbx_find(fbx, tp_fbx_value(record, 0).integer)
                                                : NULL;
        if (!stack)
            continue;
        struct take take = {fbx, .tracks = tp_alloc(fbx->places.count, sizeof(struct track *))};
        baked = bake(&take, stack, error);
        /* Exporters add an empty take to every file. */
        if (baked && take.channels.count) {
            TP_PUSH(model->clips,
                    (struct tp_clip){
                        tp_import_name(fbx->import, stack->name, "clip", model->clips.count),
                        (float)(take.end - take.start), take.channels.items, take.channels.count});
        }
        tp_arena_adopt(&model->arena, take.channels.items);
        tp_arena_finish(&take.arena);
        free(take.shapes.items);
        free(take.tracks);
    }
    return baked;
}
