/* Slimes: their eyes, and then their bodies, whose edges show what is behind. Those in water come
 * before it, and the rest after. */
#include "renderer/passes/paint/paint.h"

static void finish_eyes(struct tp_draw *draw, const struct tp_frame *frame,
                        const struct tp_prop *prop)
{
    draw->program.fragment = "eyes.frag";
}

static bool has_eyes(const struct tp_step *step)
{
    return tp_props_have(step->frame, TP_PROP_EYES);
}

static void draw_eyes(struct tp_step *step)
{
    tp_props_draw(step, TP_PROP_EYES, finish_eyes);
}

const struct tp_pass tp_eyes_pass = {
    .name = "slimes",
    .stage = TP_STAGE_OPAQUE,
    .writes = TP_TARGET_COLOR,
    .needed = has_eyes,
    .draw = draw_eyes,
};

static void finish_skin(struct tp_draw *draw, const struct tp_frame *frame,
                        const struct tp_prop *prop)
{
    draw->program.fragment = "skin.frag";
    draw->blend = TP_BLEND_OVER;
    TP_UNIFORM(draw, "u_edge_opacity", frame->scene->slimes.items[prop->owner].edge_opacity);
}

static enum tp_prop_kind skin_kind(const struct tp_step *step)
{
    return step->pass == &tp_wading_slimes_pass ? TP_PROP_WADING_SKIN : TP_PROP_SKIN;
}

static bool has_skins(const struct tp_step *step)
{
    return tp_props_have(step->frame, skin_kind(step));
}

static void draw_skins(struct tp_step *step)
{
    tp_props_draw(step, skin_kind(step), finish_skin);
}

const struct tp_pass tp_wading_slimes_pass = {
    .name = "slimes",
    .stage = TP_STAGE_SKY,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .needed = has_skins,
    .draw = draw_skins,
};

const struct tp_pass tp_slimes_pass = {
    .name = "slimes",
    .stage = TP_STAGE_WATER,
    .reads = {{TP_TARGET_SHADOW}},
    .writes = TP_TARGET_COLOR,
    .needed = has_skins,
    .draw = draw_skins,
};
