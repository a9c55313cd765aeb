/* Cuts a polygon into triangles. */
#pragma once

#include "renderer/assets/mesh.h"

/* Adds `count` - 2 triangles to the mesh. The polygon's corners are its `count` vertices from
 * `first`; they may be concave, and need not lie in one plane. */
void tp_polygon_triangulate(struct tp_mesh *mesh, uint32_t first, uint32_t count);
