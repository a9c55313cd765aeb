#include "renderer/effects/paint/registry.h"

#include <string.h>

#include "common/transform.h"
#include "renderer/effects/paint/bookmark.h"
#include "renderer/effects/paint/splat.h"
#include "renderer/world/figure.h"
#include "renderer/world/motion.h"

enum {
    /* For the cache's accounts, which cannot follow the dabs and the pages as they grow. */
    ASSUMED_BYTES = 16 << 20,
    STEPS_PER_WASH = 4
};

static const float SKIN = 1e-3F; /* radii off a surface from which a roof is sought */

struct errand {
    struct tp_registry *registry;
    const struct tp_paint_scene *scene;
    const struct tp_world *world;
    struct tp_space *space;
};

static void destroy(void *value)
{
    struct tp_registry *registry = value;
    tp_bookmarks_finish(registry);
    tp_canvases_finish(&registry->canvases);
    free(registry->dabs.items);
    free(registry->runs.items);
    free(registry->places);
    free(registry);
}

static double step_time(int64_t step)
{
    return (double)step / TP_STEPS_PER_SECOND;
}

/* Gives the canvas the registry's last dab. */
static void deliver(const struct errand *errand, struct tp_canvas *canvas)
{
    struct tp_registry *registry = errand->registry;
    const struct tp_dab *dab = &registry->dabs.items[registry->dabs.count - 1];
    TP_PUSH(canvas->deliveries, (uint32_t)registry->dabs.count - 1);
    if (dab->tool != TP_TOOL_PAINT)
        return;
    float reach = dab->radius * (1 + TP_SPLAT_RANGE);
    tp_box_add(&canvas->painted, glms_vec3_subs(dab->position, reach));
    tp_box_add(&canvas->painted, glms_vec3_adds(dab->position, reach));
    canvas->last_painted = dab->time;
    TP_EACH (liquid, errand->world->liquids) {
        double seconds = tp_wash_seconds(liquid, &errand->world->bodies.items[canvas->body]);
        if (liquid->washing > 0)
            registry->progress.washing_until =
                fmax(registry->progress.washing_until, dab->time + seconds);
    }
}

static struct tp_canvas *canvas_of(const struct tp_registry *registry, size_t body)
{
    return registry->places[body] ? &registry->canvases.items[registry->places[body] - 1] : NULL;
}

static void offer(void *context, struct tp_solid *solid)
{
    const struct errand *errand = context;
    struct tp_registry *registry = errand->registry;
    const struct tp_dab *dab = &registry->dabs.items[registry->dabs.count - 1];
    size_t body = (size_t)(solid->body - errand->world->bodies.items);
    if (!tp_is_paintable(solid->body))
        return;
    if (!registry->places[body] && dab->tool == TP_TOOL_PAINT &&
        tp_solid_is_within(errand->space, solid, dab->position, dab->radius)) {
        TP_PUSH(registry->canvases,
                (struct tp_canvas){body, .least_radius = INFINITY, .painted = tp_box_empty()});
        registry->places[body] = (int)registry->canvases.count;
    }
    struct tp_canvas *canvas = canvas_of(registry, body);
    if (!canvas)
        return;
    deliver(errand, canvas);
    if (dab->radius < canvas->least_radius &&
        tp_solid_is_within(errand->space, solid, dab->position, dab->radius))
        canvas->least_radius = dab->radius;
}

/* Points a dab with no direction into the nearest surface; false if none is in reach. */
static bool aim(const struct tp_space *space, struct tp_dab *dab)
{
    struct tp_hit nearest;
    if (glms_vec3_norm2(dab->direction) > 0)
        return true;
    if (!tp_space_nearest(space, dab->position, dab->radius, &nearest))
        return false;
    dab->direction = glms_vec3_negate(nearest.normal);
    /* It is meant for that surface, so it starts beneath whatever hangs over it. */
    vec3s start = tp_vec3_step(nearest.position, nearest.normal, SKIN * dab->radius);
    struct tp_hit roof;
    if (dab->casts_shadows &&
        tp_space_raycast(space, &(struct tp_cast){{start, nearest.normal}, 2 * dab->radius, true},
                         &roof)) {
        float height = glms_vec3_dot(glms_vec3_sub(roof.position, dab->position), nearest.normal);
        dab->roof = height < dab->radius ? glm_max(height, 0) : 0;
    }
    return true;
}

/* Takes a dab from its owner's space to the world, and aims it. */
static bool aim_with_owner(const struct tp_space *space, struct tp_dab *dab)
{
    mat4s matrix = tp_node_matrix(space->only, dab->time);
    mat3s turn = glms_mat4_pick3(matrix);
    float scale = 0;
    for (int axis = 0; axis < 3; axis++) {
        scale = glm_max(scale, glms_vec3_norm(turn.col[axis]));
        turn.col[axis] = glms_vec3_normalize(turn.col[axis]);
    }
    dab->position = tp_transform_point(&matrix, dab->position);
    dab->direction = glms_vec3_normalize(glms_mat3_mulv(turn, dab->direction));
    dab->radius *= scale;
    if (!isnormal(dab->radius) || !aim(space, dab))
        return false;
    vec3s own_direction = glms_mat3_mulv(glms_mat3_transpose(turn), dab->direction);
    vec3s across =
        glms_mat3_mulv(turn, tp_frame_about(glms_vec3_normalize(own_direction), 0).col[0]);
    mat3s plain = tp_frame_about(dab->direction, 0);
    dab->turn = atan2f(glms_vec3_dot(across, plain.col[1]), glms_vec3_dot(across, plain.col[0]));
    return true;
}

static void drip(const struct errand *errand, const struct tp_dab *dab)
{
    struct tp_trickles *runs = &errand->registry->runs;
    if (dab->tool == TP_TOOL_CLEAN) {
        tp_trickles_stop(runs, errand->world, dab);
        return;
    }
    size_t first = runs->count;
    tp_trickles_start(runs, &errand->scene->paint.drips, errand->world, errand->space, dab);
    if (runs->count == first)
        return;
    struct tp_canvas *canvas = canvas_of(errand->registry, runs->items[first].body);
    if (canvas) {
        float radius = dab->radius * errand->scene->paint.drips.width / 2;
        canvas->least_radius = glm_min(canvas->least_radius, radius / 2);
    } else {
        runs->count = first;
    }
}

static void land(struct errand *errand, struct tp_dab dab)
{
    struct tp_space *space = errand->space;
    tp_space_set_time(space, dab.time);
    space->only = tp_dab_owner(errand->scene, &dab);
    if (space->only ? aim_with_owner(space, &dab) : aim(space, &dab)) {
        TP_PUSH(errand->registry->dabs, dab);
        tp_space_each_near(space, dab.position, dab.radius * (1 + TP_SPLAT_RANGE), offer, errand);
        if (errand->scene->paint.drips.enabled)
            drip(errand, &dab);
    }
    space->only = NULL;
}

static void flow(const struct errand *errand)
{
    struct tp_registry *registry = errand->registry;
    struct tp_dabs dabs = {0};
    size_t kept = 0;
    TP_EACH (run, registry->runs) {
        dabs.count = 0;
        bool goes_on = registry->progress.effort <= TP_MAX_DABS &&
                       tp_trickle_flow(run, errand->world, errand->space, &dabs);
        TP_EACH (dab, dabs) {
            TP_PUSH(registry->dabs, *dab);
            deliver(errand, canvas_of(registry, run->body));
        }
        registry->progress.effort += dabs.count;
        if (goes_on)
            registry->runs.items[kept++] = *run;
    }
    registry->runs.count = kept;
    free(dabs.items);
}

static void wash(const struct errand *errand, struct tp_canvas *canvas)
{
    struct tp_registry *registry = errand->registry;
    const struct tp_liquids *liquids = &errand->world->liquids;
    const struct tp_body *body = &errand->world->bodies.items[canvas->body];
    double time = errand->space->time;
    if (tp_box_is_empty(&canvas->painted))
        return;
    struct tp_box box = {glms_vec3_maxv(canvas->painted.min, body->bounds.min),
                         glms_vec3_minv(canvas->painted.max, body->bounds.max)};
    if (body->moves) {
        mat4s matrix = tp_body_matrix_at(body, time);
        box = tp_body_plays(body) ? tp_figure_sweep(body->figure) : body->local_bounds;
        box = tp_box_transform(&box, &matrix);
    }
    bool is_done = true;
    TP_EACH (liquid, *liquids) {
        struct tp_dab dab;
        if (liquid->washing == 0 || time > canvas->last_painted + tp_wash_seconds(liquid, body))
            continue;
        is_done = false;
        if (!tp_wash_dab(liquid, box, registry->progress.next_step / STEPS_PER_WASH,
                         step_time(STEPS_PER_WASH), &dab))
            continue;
        dab.time = time;
        dab.liquid = (uint32_t)(liquid - liquids->items);
        TP_PUSH(registry->dabs, dab);
        deliver(errand, canvas);
        registry->progress.effort++;
    }
    if (is_done)
        canvas->painted = tp_box_empty();
}

static bool is_busy(const struct tp_registry *registry)
{
    return registry->runs.count ||
           step_time(registry->progress.next_step) <= registry->progress.washing_until;
}

static void take_step(const struct errand *errand)
{
    struct tp_registry *registry = errand->registry;
    registry->progress.time = step_time(registry->progress.next_step);
    bool washes = registry->progress.next_step % STEPS_PER_WASH == 0 &&
                  registry->progress.time <= registry->progress.washing_until;
    if (washes || registry->runs.count)
        tp_space_set_time(errand->space, registry->progress.time);
    flow(errand);
    for (size_t i = 0; washes && i < registry->canvases.count; i++)
        wash(errand, &registry->canvases.items[i]);
    registry->progress.next_step++;
    registry->progress.effort++;
}

/* Strokes go first where times are equal, and a step last. Returns false past the limit. */
static bool advance(struct errand *errand, const struct tp_paint_moment *moment)
{
    struct tp_registry *registry = errand->registry;
    const struct tp_dabs *strokes = &moment->stroke_dabs;
    const struct tp_dabs *simulated = &moment->simulated_dabs;
    while (registry->progress.effort <= TP_MAX_DABS) {
        tp_bookmark_if_due(registry);
        const struct tp_dab *dab = registry->progress.strokes_taken < strokes->count
                                       ? &strokes->items[registry->progress.strokes_taken]
                                       : NULL;
        size_t *taken = &registry->progress.strokes_taken;
        if (registry->progress.simulated_taken < simulated->count &&
            (!dab || simulated->items[registry->progress.simulated_taken].time < dab->time)) {
            taken = &registry->progress.simulated_taken;
            dab = &simulated->items[*taken];
        }
        double step = step_time(registry->progress.next_step);
        if (is_busy(registry) && (dab ? step < dab->time : step <= moment->time)) {
            take_step(errand);
        } else if (dab) {
            if (!is_busy(registry))
                registry->progress.next_step = (int64_t)floor(dab->time * TP_STEPS_PER_SECOND) + 1;
            registry->progress.time = dab->time;
            ++*taken;
            land(errand, *dab);
        } else {
            return true;
        }
    }
    return false;
}

static struct tp_digest key_of(const struct tp_paint_scene *scene, const struct tp_world *world,
                               const struct tp_paint_moment *moment, int map_size)
{
    const struct tp_drips *drips = &scene->paint.drips;
    struct tp_hasher hasher = tp_hasher_start("registry");
    float settings[] = {(float)map_size,
                        (float)scene->paint.memory_mb,
                        scene->paint.resolution,
                        drips->enabled,
                        (float)drips->count,
                        drips->length,
                        drips->width,
                        drips->duration};
    TP_HASH(&hasher, settings);
    TP_HASH(&hasher, moment->key);
    TP_EACH (owner, scene->owners)
        tp_node_hash(*owner, &hasher);
    TP_EACH (body, world->bodies) {
        TP_HASH(&hasher, (bool){tp_is_paintable(body)});
        if (!scene->owners.count)
            continue;
        tp_hasher_add(&hasher, body->pointer, strlen(body->pointer) + 1);
        for (const struct tp_node *node = body->node; node; node = node->parent)
            TP_HASH(&hasher, tp_node_strokes(node)->count);
    }
    return tp_hasher_end(&hasher);
}

const struct tp_registry *tp_registry_at(const struct tp_paint_scene *scene,
                                         const struct tp_world *world, struct tp_space *space,
                                         const struct tp_paint_moment *moment, int map_size,
                                         struct tp_error *error)
{
    struct tp_digest key = key_of(scene, world, moment, map_size);
    struct tp_registry *registry = tp_cache_find(space->cache, &key);
    if (!registry) {
        registry = TP_NEW(struct tp_registry);
        *registry = (struct tp_registry){
            key, .places = tp_alloc(world->bodies.count, sizeof(int)),
            .progress = {-(double)INFINITY, .washing_until = -(double)INFINITY}};
        tp_cache_add(space->cache, &key, (struct tp_cache_item){registry, ASSUMED_BYTES, destroy});
    }
    if (registry->progress.time > moment->time)
        tp_bookmark_go_back(registry, moment->time);
    if (!advance(&(struct errand){registry, scene, world, space}, moment)) {
        tp_error_set(error, TP_FAULT_INPUT,
                     "drips and washing pass the limit of %d splats and steps after %.1f seconds",
                     TP_MAX_DABS, registry->progress.time);
        tp_error_locate(error, "/time");
        return NULL;
    }
    struct tp_allotment allotment = {&scene->paint, map_size, world, &registry->dabs, space->cache};
    return tp_canvases_allot(&registry->canvases, &allotment, error) ? registry : NULL;
}
