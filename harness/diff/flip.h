/* LDR-FLIP (Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020): how
 * visible the difference at each pixel is when two images alternate, from 0 to 1. It assumes 67
 * pixels a degree and ignores alpha. It works a tile at a time, so that its planes stay in cache.
 */
#pragma once

#include "common/image/image.h"

enum {
    TP_FLIP_TILE = 64
};

struct tp_flip_tile {
    int left;
    int top;
    /* By rows. What lies beyond the images' sides means nothing. */
    float errors[TP_FLIP_TILE * TP_FLIP_TILE];
};

/* Fills in the errors of a tile of two images of one size. Returns false, and leaves the tile as
 * it was, if the images are identical as far round it as the filters reach. */
bool tp_flip_evaluate(const struct tp_image *a, const struct tp_image *b,
                      struct tp_flip_tile *tile);
