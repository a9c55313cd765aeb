/* All that the still bodies, or the moving ones, make where they cross one water. */
#pragma once

#include "renderer/effects/water/hollow.h"
#include "renderer/pipeline/frame.h"

/* Zero is empty. */
struct tp_waterlines {
    struct tp_slice slice;
    struct tp_hollows hollows;
    /* The numbers of the bodies that a texture or a shader cuts or moves. Only drawing them shows
     * their waterlines, so the slice has their bounds and no more. */
    TP_ARRAY(size_t) traced;
};

void tp_waterlines_init(struct tp_waterlines *lines, const struct tp_frame *frame, bool moving,
                        const struct tp_cut *cut);
void tp_waterlines_finish(struct tp_waterlines *lines);
/* Those of the still bodies in a calm, which belong to the cache. */
const struct tp_waterlines *tp_calm_waterlines(const struct tp_frame *frame,
                                               const struct tp_cut *cut);
