/* A scene's values for a shader's parameters, as a draw's inputs. */
#pragma once

#include "renderer/assets/surface.h"
#include "renderer/materials/code.h"

/* Checks the values against the shader's parameters, and adds every parameter to the draw: with
 * its value, the scene's global one or its default. */
bool tp_draw_uniforms(struct tp_draw *draw, struct tp_code_context *context,
                      const struct tp_scene_shader *shader, const struct tp_uniforms *values,
                      struct tp_error *error);

/* One part of one object that wears a material. */
struct tp_wearer {
    const struct tp_surface *surface;
    const struct tp_uniforms *uniforms; /* the object's */
    const char *pointer;
};

/* After the above, adds those that differ from one wearer to another. */
bool tp_draw_wearer_uniforms(struct tp_draw *draw, struct tp_code_context *context,
                             const struct tp_scene_shader *shader, const struct tp_uniforms *values,
                             const struct tp_wearer *wearer, struct tp_error *error);

/* Gives a sampler what a pass leaves, filtered as its hints say where the tier can. */
void tp_draw_sampled_target(struct tp_draw *draw, const struct tp_code_context *context,
                            const struct tp_parameter *parameter, struct tp_pass *target);
