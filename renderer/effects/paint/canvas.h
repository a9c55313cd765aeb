/* A body that paint has hit, and the texels that it gets. Those follow from the dabs so far alone,
 * so they are the same whether time got here in one leap or in many. */
#pragma once

#include "renderer/effects/paint/dab.h"
#include "renderer/effects/paint/pages.h"

struct tp_canvas {
    size_t body;                   /* in the world's list */
    TP_ARRAY(uint32_t) deliveries; /* the dabs that came near it */
    float least_radius;            /* of those that fell on it */
    struct tp_box painted;         /* in the world: the paint that a liquid may yet wash off */
    double last_painted;

    /* A search for the finest atlas whose pages fit, which only ever moves down. */
    int wanted_size;
    int largest_side;
    int paged_size;
    size_t claimed; /* deliveries */
    struct tp_pages pages;

    /* These hold for one frame. */
    const struct tp_charts *charts;
    const struct tp_paint_atlas *atlas;
    const struct tp_bed *bed;
    bool is_paged;
};

struct tp_canvases {
    struct tp_canvas *items;
    size_t count, room;
};

static inline int tp_canvas_side(const struct tp_canvas *canvas)
{
    return canvas->bed->surface.image.width;
}

struct tp_allotment {
    const struct tp_paint *paint;
    int map_size; /* the tier's */
    const struct tp_world *world;
    const struct tp_dabs *dabs; /* that the deliveries count in */
    struct tp_cache *cache;
};

/* Shares the scene's memory among the canvases, or refuses if the least maps are too much. */
bool tp_canvases_allot(struct tp_canvases *canvases, const struct tp_allotment *allotment,
                       struct tp_error *error);
void tp_canvas_finish(struct tp_canvas *canvas);
void tp_canvases_finish(struct tp_canvases *canvases);
