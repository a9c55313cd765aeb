/* Starts the frame: the background, and every part that is not blended. */
#include "renderer/passes/core/core.h"

static struct tp_target_spec describe(const struct tp_step *step)
{
    const struct tp_tier *tier = step->frame->tier;
    struct tp_target_spec spec = tp_describe_deep(step);
    spec.samples = tier->antialiasing == TP_ANTIALIASING_MSAA ? tier->samples : 0;
    return spec;
}

static void draw_opaque(struct tp_step *step)
{
    tp_target_clear(tp_premultiply(step->frame->scene->background));
    tp_shade_items(step, &step->frame->objects->opaque);
}

const struct tp_pass tp_opaque_pass = {
    .name = "opaque",
    .stage = TP_STAGE_OPAQUE,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .describe = describe,
    .draw = draw_opaque,
};
