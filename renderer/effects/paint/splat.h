/* The shapes of dabs, as signed distances in a grid of cells. The four channels round apart, so
 * their mean has ten bits: 0.5 on an outline, and more inside. shaders/stamp.frag has the same
 * figures. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/effects/paint/dab.h"

enum {
    TP_SPLAT_CELLS_ACROSS = 4
};

#define TP_SPLAT_EXTENT 1.25F /* radii from a cell's centre to its side */
#define TP_SPLAT_RANGE 0.5F   /* radii from an outline at which the mean reaches 0 or 1 */

/* The generated shapes; or with `shape`, that one, whose white is paint, in all but the round cell.
 * The result belongs to the cache. */
const struct tp_picture *tp_splat_picture(struct tp_cache *cache, const struct tp_picture *shape);

/* The centre of a cell that holds such a shape, in UV. */
vec2s tp_splat_cell(enum tp_dab_shape shape, uint32_t seed);
/* How far inside the shape of a cell a place lies, at the nearest texel. Both are in radii. */
float tp_splat_distance(const struct tp_picture *splats, vec2s cell, vec2s place);
