/* What fills an empty mesh with each of the shapes that take some work. */
#pragma once

#include "renderer/assets/shape.h"

/* A sphere, cylinder, cone, capsule or torus. */
void tp_lathe_build(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe);
size_t tp_lathe_least_triangles(const struct tp_shape_recipe *recipe);
void tp_rock_build(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe);
void tp_terrain_build(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe);
