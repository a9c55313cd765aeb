/* Gives each paintable body a canvas when it is first hit, within the scene's memory budget, and
 * works out what each dab stamps on it. Canvases come in the order of the hits, so they are the
 * same whether time got here in one leap or in many. */
#pragma once

#include "renderer/world/paint/simulation.h"
#include "renderer/world/paint/stamp.h"

enum {
    TP_CANVAS_TEXEL_BYTES = 8 /* the paint map and the atlas's surface */
};

struct tp_canvas {
    size_t body; /* in the world's list */
    int size;
    float least_radius;             /* of the dabs that have fallen on it */
    const struct tp_charts *charts; /* these two belong to the cache: see tp_registry_refresh */
    const struct tp_paint_atlas *atlas;
    struct tp_stamps stamps; /* waiting to be drawn; the drawer empties the list */
};

struct tp_registry {
    TP_ARRAY(struct tp_canvas) canvases;
    int *places; /* for each body: its canvas, or a negative number */
    int largest_size;
    size_t spare_bytes;
    size_t unhit;   /* paintable bodies */
    size_t refused; /* bodies that were hit after the budget ran out */
    size_t strokes_taken;
    size_t simulated_taken;
};

void tp_registry_init(struct tp_registry *registry, const struct tp_world *world, int largest_size);
void tp_registry_finish(struct tp_registry *registry);

/* Whether it has taken dabs from after the moment. Paint cannot be taken back: start another. */
bool tp_registry_is_past(const struct tp_registry *registry, const struct tp_moment *moment);
/* Finds the canvases' charts and atlases again, as each frame must. */
void tp_registry_refresh(struct tp_registry *registry, const struct tp_world *world,
                         struct tp_cache *cache);
/* Turns the next few thousand of the moment's dabs into stamps; false if none were left. It moves
 * `space` in time. */
bool tp_registry_advance(struct tp_registry *registry, const struct tp_world *world,
                         struct tp_space *space, const struct tp_moment *moment);
