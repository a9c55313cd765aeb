/* Meshes that are made from others, for the materials that need them. They belong to the cache. */
#pragma once

#include "common/cache.h"
#include "renderer/assets/mesh.h"

/* The same vertices and triangles, with tangents from the UVs wherever the mesh has none. */
const struct tp_mesh *tp_mesh_with_tangents(struct tp_cache *cache, const struct tp_mesh *mesh);
/* The edges of its triangles, as lines. */
const struct tp_mesh *tp_mesh_edges(struct tp_cache *cache, const struct tp_mesh *mesh);
