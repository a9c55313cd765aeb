/* Colour tables in Adobe's and Resolve's .cube format. */
#pragma once

#include "common/image/image.h"

enum {
    TP_MAX_CUBE_SIZE = 65,
};

/* Fills a new image with a strip of squares. Red runs across each, green down it, and blue from one
 * to the next. */
bool tp_cube_decode(struct tp_bytes file, struct tp_image *strip, struct tp_error *error);
