/* Everything that one frame is drawn from, and the effects that draw it. */
#pragma once

#include "renderer/gpu/draw.h"
#include "renderer/world/view.h"

struct tp_frame {
    /* Given by the caller. */
    struct tp_gpu *gpu;
    struct tp_loader *loader;
    const struct tp_scene *scene;
    const struct tp_tier *tier;
    const char *output;
    int width;
    int height;
    double time;
    bool cold;    /* redraw what is cached */
    bool paused;  /* later frames will find moving bodies in the same poses */
    bool digests; /* hash each pass's output */

    /* Filled by tp_frame_prepare. */
    struct tp_arena arena;
    struct tp_world world;
    struct tp_box extras; /* the bounds of what effects draw besides bodies and water */
    struct tp_view view;
    mat4s to_clip;

    /* Each belongs to its effect. */
    struct tp_objects_state *objects;
    struct tp_water_state *water;
    struct tp_paint_state *paint;
};

struct tp_hit;
struct tp_step;

/* A family of passes, with the work that they share. Each function is optional. */
struct tp_effect {
    const struct tp_pass *const *passes; /* ends with NULL */
    /* Runs once the world is built. It may widen `extras`, and must not draw. */
    bool (*prepare)(struct tp_frame *frame, struct tp_error *error);
    /* Runs once the view is known too. */
    void (*arrange)(struct tp_frame *frame);
    /* Adds to the draw of one part of a body, in the passes that shade it. */
    void (*dress)(struct tp_step *step, const struct tp_body *body, const struct tp_part *part,
                  struct tp_draw *draw);
    /* Draws what it has in `extras` into the shadow map. */
    void (*cast_shadows)(struct tp_step *step, const mat4s *to_light);
    /* If the ray meets something that it draws before `hit->distance`, puts that in `hit` and
     * returns its JSON Pointer. Otherwise returns NULL. */
    const char *(*pick)(struct tp_frame *frame, struct tp_ray ray, struct tp_hit *hit);
    /* Widens `bounds` to what it draws for the item at a JSON Pointer. */
    void (*measure)(const struct tp_frame *frame, const char *pointer, struct tp_box *bounds);
    /* Adds to the reply, after the passes. */
    void (*report)(struct tp_frame *frame, cJSON *record);
    /* Runs even if `prepare` failed or never ran. */
    void (*finish)(struct tp_frame *frame);
};

#define TP_PASSES(...) ((const struct tp_pass *const[]){__VA_ARGS__, NULL})

/* Within a stage, passes run in this order. It ends with NULL. */
extern const struct tp_effect *const tp_effects[];

#define TP_EACH_EFFECT(effect, hook)                                                  \
    for (const struct tp_effect *const *(effect) = tp_effects; *(effect); (effect)++) \
        if ((*(effect))->hook)

/* Finish the frame whatever the result. */
bool tp_frame_prepare(struct tp_frame *frame, struct tp_error *error);
void tp_frame_finish(struct tp_frame *frame);

/* The distance of a point along the camera's line of sight. */
float tp_frame_depth_of(const struct tp_frame *frame, vec3s point);
/* Whether the background lets the page behind the picture show. */
bool tp_frame_is_see_through(const struct tp_frame *frame);
/* Sets the uniforms of camera.glsl. */
void tp_draw_camera(struct tp_draw *draw, const struct tp_frame *frame);

static inline struct tp_color tp_premultiply(struct tp_color color)
{
    return (struct tp_color){color.r * color.a, color.g * color.a, color.b * color.a, color.a};
}
