/* The built-in shapes. Each fills the unit cube about the origin. */
#pragma once

#include "common/cache.h"
#include "renderer/assets/mesh.h"
#include "renderer/scene/object.h"

/* All that a shape's mesh depends on. What its shape ignores is zero, and there is no padding, so
 * equal bytes mean equal meshes. */
struct tp_shape_recipe {
    enum tp_shape shape;
    uint32_t seed;
    int divisions; /* sides of a round shape; cells along a terrain or a plane */
    float ratio;   /* a cylinder's taper, a capsule's cap, a torus's tube or a terrain's shore */
    float roughness;
    enum tp_terrain_kind terrain;
    int by_height; /* whether a terrain's V is its height, for a ramp of colours */
};

struct tp_shape_recipe tp_shape_recipe(const struct tp_object *object, uint32_t seed);
bool tp_shape_recipe_equal(const struct tp_shape_recipe *a, const struct tp_shape_recipe *b);

/* Nearly as many triangles as the mesh will have, and never more, without building it. */
size_t tp_shape_least_triangles(const struct tp_object *object);
/* The mesh of `object`'s shape, which belongs to the cache. `seed` picks a rock or a terrain. */
const struct tp_mesh *tp_shape_mesh(struct tp_cache *cache, const struct tp_object *object,
                                    uint32_t seed);
