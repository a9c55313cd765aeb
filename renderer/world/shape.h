/* The built-in shapes. Each fills the unit cube about the origin. */
#pragma once

#include "renderer/base/cache.h"
#include "renderer/scene/object.h"
#include "renderer/world/mesh.h"

/* The mesh of `object`'s shape, which belongs to the cache. `seed` picks a rock or a terrain. */
const struct tp_mesh *tp_shape_mesh(struct tp_cache *cache, const struct tp_object *object,
                                    uint32_t seed);
