#include "renderer/effects/paint/registry.h"

#include "renderer/effects/paint/splat.h"

enum {
    UNHIT = -1,
    REFUSED = -2,
    /* For the cache's accounts, which cannot follow the deliveries as they grow. */
    ASSUMED_BYTES = 4 << 20,
    /* A new canvas leaves room for this many like it, if as many bodies may yet be hit. */
    RESERVED_CANVASES = 12,
    USUAL_SIZE = 256, /* the least that a canvas wishes for */
    TEXELS_PER_CHART = 100
};

static const float PACKING = 0.6F; /* the share of a map that islands are expected to fill */

static void start(struct tp_registry *registry, const struct tp_paint *paint,
                  const struct tp_world *world, int largest_size)
{
    *registry = (struct tp_registry){.places = tp_alloc(world->bodies.count, sizeof(int)),
                                     .largest_size = TP_SMALLEST_ATLAS,
                                     .resolution = paint->resolution,
                                     .spare_bytes = (size_t)paint->memory_mb << 20};
    while (2 * registry->largest_size <= largest_size)
        registry->largest_size *= 2;
    for (size_t i = 0; i < world->bodies.count; i++) {
        registry->places[i] = UNHIT;
        registry->unhit += tp_is_paintable(&world->bodies.items[i]);
    }
}

static void finish(struct tp_registry *registry)
{
    TP_EACH (canvas, registry->canvases)
        free(canvas->deliveries.items);
    free(registry->canvases.items);
    free(registry->places);
}

static void destroy(void *registry)
{
    finish(registry);
    free(registry);
}

static size_t bytes_for(int size)
{
    return (size_t)size * (size_t)size * TP_CANVAS_TEXEL_BYTES;
}

/* The largest size, halved while the body would not miss the texels or the budget is short. */
static int choose_size(const struct tp_registry *registry, const struct tp_charts *charts,
                       float resolution)
{
    float wanted = charts->area * resolution * resolution / PACKING +
                   (float)(charts->list.count * TEXELS_PER_CHART);
    int size = registry->largest_size;
    while (size / 2 >= USUAL_SIZE && (float)(size * size) / 4 >= wanted)
        size /= 2;
    size_t sharers = registry->unhit < RESERVED_CANVASES ? registry->unhit : RESERVED_CANVASES;
    while (size / 2 >= TP_SMALLEST_ATLAS && (bytes_for(size) * sharers > registry->spare_bytes))
        size /= 2;
    return size;
}

/* One dab on its way to the bodies near it. */
struct errand {
    struct tp_registry *registry;
    const struct tp_world *world;
    const struct tp_space *space;
    struct tp_dab dab;
    struct tp_delivery delivery;
};

static void enrol(const struct errand *errand, const struct tp_body *body)
{
    struct tp_registry *registry = errand->registry;
    struct tp_canvas canvas = {.body = (size_t)(body - errand->world->bodies.items),
                               .least_radius = INFINITY,
                               .charts = tp_charts_of(errand->space->cache, body)};
    canvas.size = choose_size(registry, canvas.charts, registry->resolution);
    registry->unhit--;
    if (bytes_for(canvas.size) > registry->spare_bytes) {
        registry->places[canvas.body] = REFUSED;
        registry->refused++;
        return;
    }
    canvas.atlas = tp_paint_atlas_of(errand->space->cache, canvas.charts, canvas.size);
    registry->spare_bytes -= bytes_for(canvas.size);
    registry->places[canvas.body] = (int)registry->canvases.count;
    TP_PUSH(registry->canvases, canvas);
}

static void deliver(void *context, struct tp_solid *solid)
{
    struct errand *errand = context;
    const struct tp_dab *dab = &errand->dab;
    if (!tp_is_paintable(solid->body))
        return;
    const int *place = &errand->registry->places[solid->body - errand->world->bodies.items];
    if (*place == UNHIT && dab->tool == TP_TOOL_PAINT &&
        tp_solid_is_within(errand->space, solid, dab->position, dab->radius))
        enrol(errand, solid->body);
    if (*place < 0)
        return;
    struct tp_canvas *canvas = &errand->registry->canvases.items[*place];
    TP_PUSH(canvas->deliveries, errand->delivery);
    if (dab->radius < canvas->least_radius &&
        tp_solid_is_within(errand->space, solid, dab->position, dab->radius))
        canvas->least_radius = dab->radius;
}

/* Strokes go first where times are equal. */
static const struct tp_dab *take_dab(struct tp_registry *registry, const struct tp_moment *moment,
                                     struct tp_delivery *delivery)
{
    const struct tp_dabs *strokes = &moment->stroke_dabs;
    const struct tp_dabs *simulated = &moment->simulated_dabs;
    bool has_stroke = registry->strokes_taken < strokes->count;
    delivery->simulated = registry->simulated_taken < simulated->count &&
                          (!has_stroke || simulated->items[registry->simulated_taken].time <
                                              strokes->items[registry->strokes_taken].time);
    if (!delivery->simulated && !has_stroke)
        return NULL;
    delivery->index =
        (uint32_t)(delivery->simulated ? registry->simulated_taken++ : registry->strokes_taken++);
    return &(delivery->simulated ? simulated : strokes)->items[delivery->index];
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
    return true;
}

static void advance(struct tp_registry *registry, const struct tp_world *world,
                    struct tp_space *space, const struct tp_moment *moment)
{
    struct errand errand = {.registry = registry, .world = world, .space = space};
    for (const struct tp_dab *dab; (dab = take_dab(registry, moment, &errand.delivery));) {
        errand.dab = *dab;
        tp_space_set_time(space, dab->time);
        if (!aim(space, &errand.dab))
            continue;
        errand.delivery.direction = errand.dab.direction;
        tp_space_each_near(space, dab->position, dab->radius * (1 + TP_SPLAT_RANGE), deliver,
                           &errand);
    }
}

const struct tp_registry *tp_registry_at(const struct tp_paint *paint, const struct tp_world *world,
                                         struct tp_space *space, const struct tp_moment *moment,
                                         int largest_size)
{
    struct tp_hasher hasher = tp_hasher_start("registry");
    vec3s settings = tp_vec3((float)largest_size, (float)paint->memory_mb, paint->resolution);
    TP_HASH(&hasher, settings);
    TP_HASH(&hasher, moment->key);
    TP_EACH (body, world->bodies)
        TP_HASH(&hasher, (bool){tp_is_paintable(body)});
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_registry *registry = tp_cache_find(space->cache, &key);
    if (!registry)
        registry = tp_cache_add(
            space->cache, &key,
            (struct tp_cache_item){TP_NEW(struct tp_registry), ASSUMED_BYTES, destroy});
    /* Paint cannot be taken back. */
    if (!registry->places || registry->strokes_taken > moment->stroke_dabs.count ||
        registry->simulated_taken > moment->simulated_dabs.count) {
        finish(registry);
        start(registry, paint, world, largest_size);
        registry->key = key;
    }
    TP_EACH (canvas, registry->canvases) {
        canvas->charts = tp_charts_of(space->cache, &world->bodies.items[canvas->body]);
        canvas->atlas = tp_paint_atlas_of(space->cache, canvas->charts, canvas->size);
    }
    advance(registry, world, space, moment);
    return registry;
}
