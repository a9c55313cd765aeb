#include "renderer/effects/paint/stroke.h"

#include <string.h>

#include "renderer/world/motion.h"

/* A stroke's `position`, if it has one, comes before its path. */
static size_t count_points(const struct tp_stroke *stroke)
{
    return stroke->path.count + (stroke->has_position || !stroke->path.count);
}

static struct tp_waypoint point_at(const struct tp_stroke *stroke, size_t index)
{
    size_t lead = count_points(stroke) - stroke->path.count;
    struct tp_waypoint point =
        index < lead ? (struct tp_waypoint){stroke->position, 0} : stroke->path.items[index - lead];
    if (point.radius == 0)
        point.radius = stroke->radius;
    return point;
}

static double leg_length(const struct tp_stroke *stroke, size_t end)
{
    return (double)glms_vec3_distance(point_at(stroke, end - 1).position,
                                      point_at(stroke, end).position);
}

/* The default comes from the place, so that adding a stroke changes no other, and so that cleaning
 * where a stroke painted takes exactly its shape away. */
static uint32_t seed_of(const struct tp_paint_scene *scene, const struct tp_stroke *stroke)
{
    if (stroke->has_seed)
        return (uint32_t)stroke->seed;
    uint32_t bits[3];
    memcpy(bits, glms_vec3_adds(point_at(stroke, 0).position, 0).raw, sizeof(bits));
    return tp_mix(tp_mix((uint32_t)scene->seed, bits[0]), tp_mix(bits[1], bits[2]));
}

static bool add_stroke(const struct tp_paint_scene *scene, const struct tp_stroke *stroke,
                       size_t owner, struct tp_dabs *dabs)
{
    struct tp_dab dab = {
        .time = stroke->time,
        .position = point_at(stroke, 0).position,
        .radius = point_at(stroke, 0).radius,
        .direction = glms_vec3_normalize(stroke->direction),
        .ink = tp_ink_of(&scene->paint, stroke->color),
        .seed = seed_of(scene, stroke),
        .tool = stroke->tool,
        .shape = stroke->brush == TP_BRUSH_ROUND ? TP_DAB_ROUND : TP_DAB_SPLAT,
        .owner = (uint32_t)owner,
        .casts_shadows = !stroke->through,
    };
    TP_PUSH(*dabs, dab);

    dab.overlap = glm_max(1 - stroke->spacing / 2, 0);
    double length = 0;
    for (size_t i = 1; i < count_points(stroke); i++)
        length += leg_length(stroke, i);
    double travelled = 0;
    double owed = 0; /* how much of the way to the next dab lies behind, from 0 up to 1 */
    for (size_t i = 1; i < count_points(stroke) && dabs->count <= TP_MAX_DABS; i++) {
        struct tp_waypoint from = point_at(stroke, i - 1);
        struct tp_waypoint to = point_at(stroke, i);
        double leg = leg_length(stroke, i);
        double along = 0;
        while (leg > 0 && dabs->count <= TP_MAX_DABS) {
            double gap = (double)(stroke->spacing * dab.radius);
            if (along + (1 - owed) * gap > leg) {
                owed += (leg - along) / gap;
                break;
            }
            along += (1 - owed) * gap;
            owed = 0;
            dab.time = stroke->time + stroke->duration * (travelled + along) / length;
            dab.position = glms_vec3_lerp(from.position, to.position, (float)(along / leg));
            dab.radius = glm_lerp(from.radius, to.radius, (float)(along / leg));
            dab.seed = tp_mix(dab.seed, 1);
            TP_PUSH(*dabs, dab);
        }
        travelled += leg;
    }
    if (owed > 0) {
        struct tp_waypoint last = point_at(stroke, count_points(stroke) - 1);
        dab.time = stroke->time + stroke->duration;
        dab.position = last.position;
        dab.radius = last.radius;
        dab.seed = tp_mix(dab.seed, 1);
        TP_PUSH(*dabs, dab);
    }
    return dabs->count <= TP_MAX_DABS;
}

static int by_time_then_place(const void *first, const void *second)
{
    const struct tp_dab *a = *(const struct tp_dab *const *)first;
    const struct tp_dab *b = *(const struct tp_dab *const *)second;
    return a->time != b->time ? TP_ORDER(a->time, b->time) : TP_ORDER(a, b);
}

static void sort_stably(struct tp_dabs *dabs)
{
    TP_ARRAY(const struct tp_dab *) order = {0};
    TP_EACH (dab, *dabs)
        TP_PUSH(order, dab);
    TP_SORT(order, by_time_then_place);
    struct tp_dabs sorted = {0};
    TP_EACH (dab, order)
        TP_PUSH(sorted, **dab);
    free(order.items);
    free(dabs->items);
    *dabs = sorted;
}

static void destroy_dabs(void *value)
{
    struct tp_dabs *dabs = value;
    free(dabs->items);
    free(dabs);
}

static void locate_owner(const struct tp_node *node, const struct tp_scene *scene,
                         struct tp_error *error)
{
    for (; node; node = node->parent) {
        const struct tp_objects *list =
            node->parent ? &node->parent->object->children : &scene->objects;
        tp_error_locate(error, "/%s/%td", node->parent ? "children" : "objects",
                        node->object - list->items);
    }
}

const struct tp_dabs *tp_stroke_dabs(const struct tp_paint_scene *scene,
                                     const struct tp_world *world, struct tp_cache *cache,
                                     const struct tp_digest *key, struct tp_error *error)
{
    struct tp_dabs *dabs = tp_cache_find(cache, key);
    if (dabs)
        return dabs;
    dabs = TP_NEW(struct tp_dabs);
    for (size_t owner = 0; owner <= scene->owners.count; owner++) {
        const struct tp_strokes *strokes = tp_strokes_of(scene, owner);
        TP_EACH (stroke, *strokes) {
            if (add_stroke(scene, stroke, owner, dabs))
                continue;
            tp_error_set(error, TP_FAULT_INPUT,
                         "the strokes come to more than %d splats; raise `spacing` or `radius`",
                         TP_MAX_DABS);
            tp_error_locate(error, "/strokes/%td", stroke - strokes->items);
            locate_owner(owner ? scene->owners.items[owner - 1] : NULL, world->scene, error);
            destroy_dabs(dabs);
            return NULL;
        }
    }
    sort_stably(dabs);
    return tp_cache_add(
        cache, key, (struct tp_cache_item){dabs, dabs->room * sizeof(struct tp_dab), destroy_dabs});
}

static void hash_stroke(const struct tp_paint_scene *scene, const struct tp_stroke *stroke,
                        struct tp_hasher *hasher)
{
    double numbers[] = {stroke->time,
                        stroke->duration,
                        stroke->tool,
                        stroke->brush,
                        stroke->through,
                        seed_of(scene, stroke),
                        (double)count_points(stroke)};
    TP_HASH(hasher, numbers);
    TP_HASH(hasher, stroke->spacing);
    TP_HASH(hasher, stroke->color);
    TP_HASH(hasher, stroke->direction);
    for (size_t i = 0; i < count_points(stroke); i++) {
        struct tp_waypoint point = point_at(stroke, i);
        TP_HASH(hasher, point);
    }
}

struct tp_digest tp_strokes_key(const struct tp_paint_scene *scene)
{
    struct tp_hasher hasher = tp_hasher_start("strokes");
    TP_HASH(&hasher, scene->paint.full_color);
    for (size_t owner = 0; owner <= scene->owners.count; owner++) {
        const struct tp_strokes *strokes = tp_strokes_of(scene, owner);
        TP_HASH(&hasher, strokes->count);
        TP_EACH (stroke, *strokes)
            hash_stroke(scene, stroke, &hasher);
    }
    return tp_hasher_end(&hasher);
}
