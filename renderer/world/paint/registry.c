#include "renderer/world/paint/registry.h"

#include "renderer/world/paint/splat.h"

enum {
    UNHIT = -1,
    REFUSED = -2,
    STAMPS_AT_ONCE = 4096,
    /* A new canvas leaves room for this many like it, if as many bodies may yet be hit. */
    RESERVED_CANVASES = 12,
    USUAL_SIZE = 256, /* the least that a canvas wishes for */
    TEXELS_PER_CHART = 100
};

static const float PACKING = 0.6F; /* the share of a map that islands are expected to fill */

void tp_registry_init(struct tp_registry *registry, const struct tp_world *world, int largest_size)
{
    *registry = (struct tp_registry){.places = tp_alloc(world->bodies.count, sizeof(int)),
                                     .largest_size = TP_SMALLEST_ATLAS,
                                     .spare_bytes = (size_t)world->scene->paint.memory_mb << 20};
    /* GLES 2.0 would resample a surface picture of any other size. */
    while (2 * registry->largest_size <= largest_size)
        registry->largest_size *= 2;
    for (size_t i = 0; i < world->bodies.count; i++) {
        registry->places[i] = UNHIT;
        registry->unhit += world->bodies.items[i].paintable;
    }
}

void tp_registry_finish(struct tp_registry *registry)
{
    TP_EACH (canvas, registry->canvases)
        free(canvas->stamps.items);
    free(registry->canvases.items);
    free(registry->places);
    *registry = (struct tp_registry){0};
}

bool tp_registry_is_past(const struct tp_registry *registry, const struct tp_moment *moment)
{
    return registry->strokes_taken > moment->stroke_dabs.count ||
           registry->simulated_taken > moment->simulated_dabs.count;
}

void tp_registry_refresh(struct tp_registry *registry, const struct tp_world *world,
                         struct tp_cache *cache)
{
    TP_EACH (canvas, registry->canvases) {
        canvas->charts = tp_charts_of(cache, &world->bodies.items[canvas->body]);
        canvas->atlas = tp_paint_atlas_of(cache, canvas->charts, canvas->size);
    }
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
struct delivery {
    struct tp_registry *registry;
    const struct tp_world *world;
    const struct tp_space *space;
    struct tp_dab dab;
    size_t stamps;
};

static void enrol(const struct delivery *delivery, const struct tp_body *body)
{
    struct tp_registry *registry = delivery->registry;
    struct tp_canvas canvas = {.body = (size_t)(body - delivery->world->bodies.items),
                               .least_radius = INFINITY,
                               .charts = tp_charts_of(delivery->space->cache, body)};
    canvas.size = choose_size(registry, canvas.charts, delivery->world->scene->paint.resolution);
    registry->unhit--;
    if (bytes_for(canvas.size) > registry->spare_bytes) {
        registry->places[canvas.body] = REFUSED;
        registry->refused++;
        return;
    }
    canvas.atlas = tp_paint_atlas_of(delivery->space->cache, canvas.charts, canvas.size);
    registry->spare_bytes -= bytes_for(canvas.size);
    registry->places[canvas.body] = (int)registry->canvases.count;
    TP_PUSH(registry->canvases, canvas);
}

static void deliver(void *context, struct tp_solid *solid)
{
    struct delivery *delivery = context;
    const struct tp_dab *dab = &delivery->dab;
    if (!solid->body->paintable)
        return;
    const int *place = &delivery->registry->places[solid->body - delivery->world->bodies.items];
    if (*place == UNHIT && dab->tool == TP_TOOL_PAINT &&
        tp_solid_is_within(delivery->space, solid, dab->position, dab->radius))
        enrol(delivery, solid->body);
    if (*place < 0)
        return;
    struct tp_canvas *canvas = &delivery->registry->canvases.items[*place];
    size_t before = canvas->stamps.count;
    tp_stamps_add(&canvas->stamps,
                  &(struct tp_stamping){dab, canvas->charts, canvas->atlas, &solid->matrix});
    delivery->stamps += canvas->stamps.count - before;
    if (canvas->stamps.count > before)
        canvas->least_radius = glm_min(canvas->least_radius, dab->radius);
}

/* Strokes go first where times are equal. */
static const struct tp_dab *take_dab(struct tp_registry *registry, const struct tp_moment *moment)
{
    const struct tp_dabs *strokes = &moment->stroke_dabs;
    const struct tp_dabs *simulated = &moment->simulated_dabs;
    bool has_stroke = registry->strokes_taken < strokes->count;
    if (registry->simulated_taken < simulated->count &&
        (!has_stroke || simulated->items[registry->simulated_taken].time <
                            strokes->items[registry->strokes_taken].time))
        return &simulated->items[registry->simulated_taken++];
    return has_stroke ? &strokes->items[registry->strokes_taken++] : NULL;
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

bool tp_registry_advance(struct tp_registry *registry, const struct tp_world *world,
                         struct tp_space *space, const struct tp_moment *moment)
{
    struct delivery delivery = {.registry = registry, .world = world, .space = space};
    const struct tp_dab *dab = NULL;
    bool took = false;
    while (delivery.stamps < STAMPS_AT_ONCE && (dab = take_dab(registry, moment))) {
        took = true;
        delivery.dab = *dab;
        tp_space_set_time(space, dab->time);
        if (aim(space, &delivery.dab))
            tp_space_each_near(space, dab->position, dab->radius * (1 + TP_SPLAT_RANGE), deliver,
                               &delivery);
    }
    return took;
}
