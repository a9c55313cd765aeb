/* A gradient by elevation, wherever nothing opaque was drawn. */
#include "renderer/passes/core/core.h"

/* An orthographic camera has one line of sight, so its sky is that of this many degrees. */
static const float flat_view_fov = 40;

static bool has_sky(const struct tp_step *step)
{
    return step->frame->scene->sky.enabled;
}

static void draw_sky(struct tp_step *step)
{
    const struct tp_frame *frame = step->frame;
    const struct tp_sky *sky = &frame->scene->sky;
    float half_height = tanf(glm_rad(frame->view.fov > 0 ? frame->view.fov : flat_view_fov) / 2);
    vec4s up = frame->view.to_view.col[1];
    struct tp_draw draw = {TP_SCREEN_DRAW("sky.frag"), .depth = TP_DEPTH_TEST};
    TP_FLOATS(&draw, "u_half_view", half_height * (float)frame->width / (float)frame->height,
              half_height);
    TP_UNIFORM(&draw, "u_up", up);
    TP_UNIFORM(&draw, "u_zenith", sky->zenith);
    TP_UNIFORM(&draw, "u_horizon", sky->horizon);
    TP_FLOATS(&draw, "u_zenith_sine", sinf(glm_rad(sky->height)));
    tp_gpu_draw(frame->gpu, &draw);
}

const struct tp_pass tp_sky_pass = {
    .name = "sky",
    .stage = TP_STAGE_SKY,
    .writes = TP_TARGET_COLOR,
    .needed = has_sky,
    .draw = draw_sky,
};
