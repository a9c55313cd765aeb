/* Draws a body in UV space, once, so that a splat costs the texels that it covers however many
 * triangles lie under it. */
#pragma once

#include "renderer/effects/paint/atlas.h"

/* Fills the `surface` and `shares` of an atlas whose islands are packed. */
void tp_paint_atlas_bake(struct tp_paint_atlas *atlas, const struct tp_charts *charts);
