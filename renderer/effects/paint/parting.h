/* Parts a mesh into what paint may have reached and what is surely bare. A painted pixel costs
 * several bare ones, and neither a software rasteriser nor an old phone gains by a branch. */
#pragma once

#include "renderer/effects/paint/unwrap.h"

struct tp_indices {
    uint32_t *items;
    size_t count, room;
};

struct tp_parting {
    TP_ARRAY(struct tp_unwrapped_vertex) vertices;
    struct tp_indices painted;
    struct tp_indices bare;
};

/* The body holds still, and `dabs` are those that the canvas's deliveries count in. No edge is
 * halved that is shorter than `shortest_edge`. The caller frees the three arrays. */
struct tp_parting tp_part_by_paint(const struct tp_unwrapped *mesh, const struct tp_body *body,
                                   const struct tp_canvas *canvas, const struct tp_dabs *dabs,
                                   float shortest_edge);
