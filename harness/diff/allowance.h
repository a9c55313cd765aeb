/* Which differences are a driver's rounding and rasterisation, and which are changes. */
#pragma once

#include "harness/diff/verdict.h"

/* Whether the pixel at (x, y), which differs by more than rounding, lies on an edge that has moved
 * or been smoothed within the limits. */
bool tp_edge_excuses(const struct tp_comparison *comparison, int x, int y);

/* Fills `result` with the actual frame, but with the golden's pixels under the masks. */
void tp_masks_apply(const struct tp_comparison *comparison, struct tp_image *result);

/* Whether the masks together leave nothing of `image` to judge. */
bool tp_masks_cover(struct tp_masks masks, const struct tp_image *image);

/* The part of `rectangle` that lies in `image`; it may have no width or no height. */
struct tp_rectangle tp_rectangle_clip(struct tp_rectangle rectangle, const struct tp_image *image);
