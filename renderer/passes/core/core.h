/* The passes that every scene has: light, bodies, sky and the finishing of the frame. */
#pragma once

#include "renderer/passes/pass.h"

#define TP_TARGET_SHADOW "shadow"
/* Depth along the line of sight in RGB, and how far the surface faces up in A. */
#define TP_TARGET_DEPTH "depth"

extern const struct tp_effect tp_core_effect;

extern const struct tp_pass tp_shadow_pass;
extern const struct tp_pass tp_depth_pass;
extern const struct tp_pass tp_opaque_pass;
extern const struct tp_pass tp_sky_pass;
extern const struct tp_pass tp_submerged_pass;
extern const struct tp_pass tp_transparent_pass;
extern const struct tp_pass tp_resolve_pass;
extern const struct tp_pass tp_fxaa_pass;
extern const struct tp_pass tp_straighten_pass;
extern const struct tp_pass tp_post_pass;
extern const struct tp_pass tp_depth_output;
extern const struct tp_pass tp_normals_output;
extern const struct tp_pass tp_shadow_output;

/* A part in the camera's view. */
struct tp_item {
    const struct tp_body *body;
    const struct tp_part *part;
    vec2s kept; /* of a blended part that a water cuts: it is drawn where x * height + y > 0 */
    float order;
    size_t index; /* breaks ties */
};

struct tp_items {
    struct tp_item *items;
    size_t count, room;
};

struct tp_objects_state {
    struct tp_items opaque;      /* front to back */
    struct tp_items submerged;   /* blended, and behind a water's surface; back to front */
    struct tp_items transparent; /* the other blended ones */
    bool has_shadows;
    mat4s to_light;     /* to the shadow map's clip space */
    float shadow_texel; /* in metres */
    struct tp_shader_file *posts;
};

/* Starts a draw of a part with object.vert and `fragment`, which may use surface.glsl. The caller
 * gives u_to_clip, or calls tp_draw_camera. */
void tp_draw_part(struct tp_draw *draw, struct tp_gpu *gpu, const struct tp_item *item,
                  const char *fragment);
/* Sets the uniforms of light.glsl, with shadows if the step reads TP_TARGET_SHADOW. */
void tp_draw_light(struct tp_draw *draw, const struct tp_step *step);
/* Draws parts in colour, as every effect dresses them. */
void tp_shade_items(struct tp_step *step, const struct tp_items *items);

/* The part of `prepare` or `arrange` that belongs with a pass. */
void tp_shadow_arrange(struct tp_frame *frame);
bool tp_post_prepare(struct tp_frame *frame, struct tp_error *error);
