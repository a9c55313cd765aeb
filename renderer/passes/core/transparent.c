/* Blended parts: those behind a water's surface before the water, and the rest after it. */
#include "renderer/passes/core/core.h"

static const struct tp_items *items_of(const struct tp_step *step)
{
    const struct tp_objects_state *state = step->frame->objects;
    return step->pass->stage == TP_STAGE_SUBMERGED ? &state->submerged : &state->transparent;
}

static bool has_items(const struct tp_step *step)
{
    return items_of(step)->count;
}

static void draw_items(struct tp_step *step)
{
    tp_shade_items(step, items_of(step));
}

const struct tp_pass tp_submerged_pass = {
    .name = "submerged",
    .stage = TP_STAGE_SUBMERGED,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .needed = has_items,
    .draw = draw_items,
};

const struct tp_pass tp_transparent_pass = {
    .name = "transparent",
    .stage = TP_STAGE_TRANSPARENT,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .needed = has_items,
    .draw = draw_items,
};
