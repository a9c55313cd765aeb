/* Pictures in linear light with no upper bound, and Radiance's .hdr files, which hold them. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "common/math.h"

enum {
    TP_MAX_RADIANCE_SIDE = 16384
};

/* Row 0 is the top. Free `texels` when done. */
struct tp_radiance {
    int width;
    int height;
    vec3s *texels;
};

/* A picture wider or taller than `longest` is averaged down to that as it is read. */
bool tp_radiance_decode(struct tp_bytes file, int longest, struct tp_radiance *picture,
                        struct tp_error *error);
