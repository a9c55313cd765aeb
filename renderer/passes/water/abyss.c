/* Where water that is not clear has no bed, the view through it ends in its deep colour and not in
 * the sky. That hides the edge of whatever bed there is. */
#include "renderer/passes/water/water.h"

static bool is_murky(const struct tp_step *step)
{
    const struct tp_water *water = tp_step_pool(step)->water;
    return water->visibility > 0 && step->frame->view.position.y > water->position.y;
}

static void draw_abyss(struct tp_step *step)
{
    struct tp_color color = tp_step_pool(step)->water->deep_color;
    struct tp_draw draw = {.program.fragment = "flat.frag", .depth = TP_DEPTH_TEST};
    tp_draw_define(&draw, "BEHIND_ALL", true);
    TP_FLOATS(&draw, "u_color", color.r, color.g, color.b, 1);
    tp_draw_sheet(&draw, step);
}

const struct tp_pass tp_abyss_pass = {
    .name = "abyss",
    .stage = TP_STAGE_SKY,
    .writes = TP_TARGET_COLOR,
    .count = tp_count_pools,
    .needed = is_murky,
    .draw = draw_abyss,
};
