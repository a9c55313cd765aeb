/* The light that arrives from every direction, made ready for shading. Its pictures are laid out by
 * longitude and latitude, with -Z in the middle, and environment.glsl tells how they are coded. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/scene/light.h"

enum {
    TP_HARMONICS = 9
};

struct tp_panorama {
    /* What a white matt surface shows, as a polynomial of its normal: the factors of 1, x, y, z,
     * xy, yz, zx, 3yy - 1 and xx - zz. */
    vec3s harmonics[TP_HARMONICS];
    struct tp_picture sharp;
    struct tp_picture rough; /* four, one under another: as mirrored at roughness 0.25 to 1 */
};

/* Both belong to the cache. */
const struct tp_panorama *tp_panorama_load(struct tp_loader *loader, const char *path,
                                           struct tp_error *error);
const struct tp_panorama *tp_panorama_of_sky(struct tp_cache *cache, const struct tp_sky *sky);
