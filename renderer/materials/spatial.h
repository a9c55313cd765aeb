/* A material that has a shader, on the path that draws every surface. */
#pragma once

#include "renderer/materials/material.h"
#include "renderer/materials/uniforms.h"
#include "renderer/world/view.h"

/* What all its wearers share. */
struct tp_spatial {
    const struct tp_material *material;
    const struct tp_scene_shader *shader;
    const struct tp_traits *traits;
    struct tp_draw draw;
};

/* The context's arena owns the result. */
struct tp_spatial *tp_spatial_create(struct tp_code_context *context,
                                     const struct tp_material *material, struct tp_error *error);
/* The draws lack only the screen's textures. */
bool tp_spatial_draws(const struct tp_spatial *spatial, struct tp_code_context *context,
                      const struct tp_mesh *mesh, const struct tp_wearer *wearer,
                      struct tp_placement placement, struct tp_material_draws *draws,
                      struct tp_error *error);
/* For a shader that has a prepass: returns draws for where it is opaque, and leaves `draws` the
 * rest. */
struct tp_material_draws tp_spatial_split(struct tp_material_draws *draws);

/* Adds a camera's spaces, as Godot has them. */
void tp_draw_spaces(struct tp_draw *draw, const struct tp_view *view, const int size[2]);
