/* Orders stamps so that many go in one draw. A stamp takes two draws, so those that share a texel
 * must keep their order; all others may go together, however far apart in time they fell. */
#pragma once

#include "renderer/effects/paint/stamp.h"

/* Stamps of one tool that share no texel, as triangles. */
struct tp_stamp_batch {
    /* A cropped one is alone, and a wash, which has uniforms of its own, shares with no other dab.
     */
    const struct tp_paint_stamp *first;
    TP_ARRAY(struct tp_stamp_corner) corners;
};

/* Calls `draw` with each batch of the stamper's stamps, in turn. */
void tp_each_stamp_batch(const struct tp_stamper *stamper,
                         void (*draw)(void *context, const struct tp_stamp_batch *batch),
                         void *context);
