/* All that the still bodies, or the moving ones, make where they cross one water. */
#pragma once

#include "renderer/effects/water/hollow.h"
#include "renderer/pipeline/frame.h"

/* One body's part of a slice. A traced body has no segments. */
struct tp_outline {
    size_t body; /* in the world's list */
    size_t first;
    size_t count;
    struct tp_rect bounds;
};

/* The parts of a frame that a texture or a shader cuts or moves. */
struct tp_traceables {
    const struct tp_frame *frame;
    TP_ARRAY(const struct tp_item *) items;
};

/* Zero is empty. */
struct tp_waterlines {
    struct tp_slice slice;
    struct tp_hollows hollows;
    TP_ARRAY(struct tp_outline) outlines;
    /* The numbers of the bodies that a texture or a shader cuts or moves. Only drawing them shows
     * their waterlines, so the slice has their bounds and no more. */
    TP_ARRAY(size_t) traced;
};

/* It holds until the frame gets another item. Free its list. */
struct tp_traceables tp_traceables_of(const struct tp_frame *frame);

void tp_waterlines_init(struct tp_waterlines *lines, const struct tp_traceables *traceables,
                        bool moving, const struct tp_cut *cut);
void tp_waterlines_finish(struct tp_waterlines *lines);
/* Those of the still bodies in a calm, which belong to the cache. */
const struct tp_waterlines *tp_calm_waterlines(const struct tp_traceables *traceables,
                                               const struct tp_cut *cut);
