/* Reads the kind of PNG that frames come in, 8-bit RGB or RGBA in one pass, with ISA-L's inflate.
 * Decoding is most of the time of a comparison, and Debian's PNG libraries all inflate with zlib:
 * docs/performance.md has what they would cost. */
#pragma once

#include "common/image/image.h"

/* Returns false, with no image, for any other kind and for any damage: libpng deals with those. */
bool tp_png_decode_plain(struct tp_bytes file, struct tp_image *image);
