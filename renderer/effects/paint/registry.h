/* Gives each paintable body a canvas when it is first hit, within the scene's memory budget, and
 * lists the dabs that reach it. Canvases come in the order of the hits, so they are the
 * same whether time got here in one leap or in many. */
#pragma once

#include "renderer/effects/paint/simulation.h"
#include "renderer/effects/paint/stamp.h"

enum {
    TP_CANVAS_TEXEL_BYTES = 8 /* the paint map and the atlas's surface */
};

/* A dab that came near a body. */
struct tp_delivery {
    uint32_t index; /* in one of the moment's two lists */
    bool simulated;
    vec3s direction; /* never zero */
};

struct tp_canvas {
    size_t body; /* in the world's list */
    int size;
    float least_radius;             /* of the dabs that have fallen on it */
    const struct tp_charts *charts; /* these two belong to the cache: they hold for one frame */
    const struct tp_paint_atlas *atlas;
    TP_ARRAY(struct tp_delivery) deliveries;
};

struct tp_registry {
    TP_ARRAY(struct tp_canvas) canvases;
    int *places; /* for each body: its canvas, or a negative number */
    int largest_size;
    float resolution;
    size_t spare_bytes;
    size_t unhit;   /* paintable bodies */
    size_t refused; /* bodies that were hit after the budget ran out */
    size_t strokes_taken;
    size_t simulated_taken;
    struct tp_digest key; /* of all that its canvases depend on, whatever the time */
};

/* The registry at the moment, which belongs to the space's cache. Playing forward costs only the
 * new dabs. It moves `space` in time. */
const struct tp_registry *tp_registry_at(const struct tp_paint *paint, const struct tp_world *world,
                                         struct tp_space *space, const struct tp_moment *moment,
                                         int largest_size);
