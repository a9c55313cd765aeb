/* Turns what was drawn into a plain picture: edges smoothed, and alpha straight. */
#include "renderer/passes/core/core.h"

static bool uses_msaa(const struct tp_step *step)
{
    return step->frame->tier->antialiasing == TP_ANTIALIASING_MSAA;
}

static void resolve(struct tp_step *step)
{
    tp_target_copy(step->frame->gpu, tp_step_input(step, TP_TARGET_COLOR), step->target);
}

const struct tp_pass tp_resolve_pass = {
    .name = "resolve",
    .stage = TP_STAGE_RESOLVE,
    .reads = {{TP_TARGET_COLOR}},
    .writes = TP_TARGET_COLOR,
    .needed = uses_msaa,
    .describe = tp_describe_flat,
    .draw = resolve,
};

static void filter(struct tp_step *step, const char *fragment, struct tp_sampling sampling)
{
    struct tp_draw draw = {TP_SCREEN_DRAW(fragment)};
    tp_draw_camera(&draw, step->frame);
    tp_draw_input(&draw, "u_source", step, TP_TARGET_COLOR, sampling);
    tp_gpu_draw(step->frame->gpu, &draw);
}

static bool uses_fxaa(const struct tp_step *step)
{
    return step->frame->tier->antialiasing == TP_ANTIALIASING_FXAA;
}

static void smooth_edges(struct tp_step *step)
{
    filter(step, "fxaa.frag", (struct tp_sampling){0});
}

const struct tp_pass tp_fxaa_pass = {
    .name = "fxaa",
    .stage = TP_STAGE_RESOLVE,
    .reads = {{TP_TARGET_COLOR}},
    .writes = TP_TARGET_COLOR,
    .needed = uses_fxaa,
    .describe = tp_describe_flat,
    .draw = smooth_edges,
};

static bool is_see_through(const struct tp_step *step)
{
    return tp_frame_is_see_through(step->frame);
}

static void straighten(struct tp_step *step)
{
    filter(step, "straighten.frag", (struct tp_sampling){.nearest = true});
}

const struct tp_pass tp_straighten_pass = {
    .name = "straighten",
    .stage = TP_STAGE_RESOLVE,
    .reads = {{TP_TARGET_COLOR}},
    .writes = TP_TARGET_COLOR,
    .needed = is_see_through,
    .describe = tp_describe_flat,
    .draw = straighten,
};
