/* The textures of water: generated, unless the scene names images in their place. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/effects/water/fields.h"

/* Three maps in one picture, to spare a phone's texture units: the foam's noise in R, the
 * distortion in G and B, and the ripples' marbling in A. */
struct tp_water_textures {
    const struct tp_picture *noise;
    float distortion_gain; /* turns 2 * texel - 1 into the map's true value */
    bool generated;        /* no image took part, so it is smooth enough to need no mipmaps */
    const struct tp_picture *caustics; /* NULL unless they are on */
};

bool tp_water_textures_load(struct tp_water_textures *textures, const struct tp_water *water,
                            struct tp_loader *loader, struct tp_error *error);
