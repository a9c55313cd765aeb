/* Pictures that are generated: a material's pattern, and a terrain's ramp of colours. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/scene/object.h"

/* One tile, in the material's colour and the pattern's. */
const struct tp_picture *tp_pattern_picture(struct tp_cache *cache,
                                            const struct tp_material *material);
/* The terrain's colours, from its base at V = 0 to its top at V = 1. */
const struct tp_picture *tp_ramp_picture(struct tp_cache *cache, const struct tp_terrain *terrain);
