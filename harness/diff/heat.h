/* The heat map: errors glow from violet through orange to white, over a dim copy of the golden that
 * shows what they lie on. */
#pragma once

#include "harness/diff/verdict.h"

/* Starts `heat` as the dim copy, with the masks hatched. */
void tp_heat_init(struct tp_image *heat, const struct tp_image *golden, struct tp_masks masks);
/* Paints an error from 0 to 1 over one pixel. */
void tp_heat_paint(uint8_t *pixel, float error);
