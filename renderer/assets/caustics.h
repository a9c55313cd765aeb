/* A tiling net of bright lines, in grey. */
#pragma once

#include "renderer/assets/picture.h"

const struct tp_picture *tp_caustic_picture(struct tp_cache *cache);
