/* A copy of the frame before any water, for refraction to look through. */
#include "renderer/passes/water/water.h"

static void copy_frame(struct tp_step *step)
{
    tp_target_copy(step->frame->gpu, tp_step_input(step, TP_TARGET_COLOR), step->target);
}

const struct tp_pass tp_backdrop_pass = {
    .name = "backdrop",
    .stage = TP_STAGE_WATER,
    .reads = {{TP_TARGET_COLOR}},
    .writes = TP_TARGET_BACKDROP,
    .describe = tp_describe_flat,
    .draw = copy_frame,
};
