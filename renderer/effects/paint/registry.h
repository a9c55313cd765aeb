/* Lands the dabs of strokes and of the simulation, in order of time, with the drips and the washing
 * that follow. A paintable body gets a canvas when it is first hit, which lists the dabs that reach
 * it. */
#pragma once

#include "renderer/effects/paint/canvas.h"
#include "renderer/effects/paint/drip.h"
#include "renderer/effects/paint/simulation.h"

/* How far a registry has come. */
struct tp_progress {
    double time; /* of the last thing that happened */
    size_t strokes_taken;
    size_t simulated_taken;
    int64_t next_step; /* in which drips run and liquids wash */
    double washing_until;
    size_t effort; /* those steps, and their dabs */
};

struct tp_registry {
    struct tp_digest key; /* of all that it depends on, whatever the time */
    struct tp_dabs dabs;  /* in the world, each with a direction */
    struct tp_canvases canvases;
    int *places; /* for each body: 1 + its canvas, or 0 */
    struct tp_trickles runs;
    struct tp_progress progress;
    TP_ARRAY(struct tp_bookmark) bookmarks; /* in order of time */
};

/* Brings the registry to the moment. It belongs to the space's cache, so playing forward costs only
 * the new dabs, and going back those since a bookmark. It moves `space` in time. */
const struct tp_registry *tp_registry_at(const struct tp_paint_scene *scene,
                                         const struct tp_world *world, struct tp_space *space,
                                         const struct tp_paint_moment *moment, int map_size,
                                         struct tp_error *error);
