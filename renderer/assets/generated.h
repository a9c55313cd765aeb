/* Pictures that a scene describes for a shader's samplers. They belong to the cache. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/scene/uniform.h"

enum {
    TP_VOLUME_GRID = 8 /* a volume of noise is a cube, with this many slices across and down */
};

/* From the uniform's noise, its gradient, or both. */
const struct tp_picture *tp_generated_picture(struct tp_cache *cache,
                                              const struct tp_uniform *uniform, bool is_volume);
/* One pixel, of four numbers from 0 to 1. */
const struct tp_picture *tp_solid_picture(struct tp_cache *cache, const double *color);
const struct tp_picture *tp_flipped_picture(struct tp_cache *cache,
                                            const struct tp_picture *picture);
/* A colour table's strip, with `size` cells along each of its three axes. */
const struct tp_picture *tp_resized_table(struct tp_cache *cache, const struct tp_picture *strip,
                                          int size);
