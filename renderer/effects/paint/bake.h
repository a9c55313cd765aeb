/* Draws a body in UV space, once, so that a splat costs the texels that it covers however many
 * triangles lie under it. */
#pragma once

#include "renderer/effects/paint/atlas.h"

/* What each texel of a paint map stands for. */
struct tp_bed {
    /* Its height within its island's rise, high byte first, then its normal across and along the
     * chart. All zero where no surface is near. Row 0 lies at v = 0. */
    struct tp_picture surface;
    float *shares;   /* of the body's area */
    uint32_t *faces; /* NULL unless the body deforms */
};

void tp_bed_init(struct tp_bed *bed, const struct tp_charts *charts, int side);
void tp_bed_finish(struct tp_bed *bed);

/* Of a whole atlas. The result belongs to the cache. */
const struct tp_bed *tp_bed_of(struct tp_cache *cache, const struct tp_paint_atlas *atlas,
                               const struct tp_charts *charts);

/* A part of an atlas, and how far it is moved to its place in a map. */
struct tp_window {
    struct tp_texels texels;
    int shift[2];
};

/* Bakes one window. The `border` texels on each of its sides are copies, and take no share. */
void tp_bed_bake_window(struct tp_bed *bed, struct tp_cache *cache,
                        const struct tp_paint_atlas *atlas, const struct tp_charts *charts,
                        const struct tp_window *window, int border);
