/* The ripple field: the signed distance to the nearest waterline. Each segment is drawn as a roof
 * that slopes away from it, with a cone at each corner, and the depth test keeps the nearest. That
 * is exact between texels, and takes one draw where a jump flood takes ten passes. */
#include "renderer/passes/water/chart.h"
#include "renderer/passes/water/water.h"

static const float widest_wedge = TP_TAU_F / 24;
/* Cones overlap the roofs beside them by this angle, so that rounding leaves no crack. */
static const float wedge_overlap = 0.03F;

/* The blurred shapes are grown and spread so that beside a straight shore the field falls from 0.97
 * to 0.6 over one reach, as the distance field does. Both are in reaches. */
static const float blur_growth = 1.15F;
static const float blur_deviation = 0.61F;
static const float blur_texels_a_reach = 8;

struct roofer {
    struct tp_chart chart;
    float span; /* how far a roof extends */
};

static struct tp_chart_vertex ridge(const struct roofer *roofer, vec2s point)
{
    return tp_chart_vertex(&roofer->chart, point, glms_vec2_zero(), -1, glms_vec3_zero());
}

static struct tp_chart_vertex eave(const struct roofer *roofer, vec2s point, float angle)
{
    vec2s offset = glms_vec2_scale(tp_vec2(cosf(angle), sinf(angle)), roofer->span);
    return tp_chart_vertex(&roofer->chart, point, offset, 0, tp_vec3(offset.x, offset.y, 0));
}

static void add_cone(struct roofer *roofer, vec2s point, float start, float turn)
{
    start -= copysignf(wedge_overlap, turn);
    turn += copysignf(2 * wedge_overlap, turn);
    int wedges = (int)ceilf(fabsf(turn) / widest_wedge);
    for (int i = 0; i < wedges; i++) {
        tp_chart_triangle(&roofer->chart, ridge(roofer, point),
                          eave(roofer, point, start + turn * (float)i / (float)wedges),
                          eave(roofer, point, start + turn * (float)(i + 1) / (float)wedges));
    }
}

static void add_roof(struct roofer *roofer, const struct tp_segment *segment)
{
    vec2s from = segment->from;
    vec2s to = segment->to;
    float heading = atan2f(to.y - from.y, to.x - from.x);
    for (int side = -1; side <= 1; side += 2) {
        float outward = heading + (float)side * GLM_PI_2f;
        tp_chart_triangle(&roofer->chart, ridge(roofer, from), ridge(roofer, to),
                          eave(roofer, to, outward));
        tp_chart_triangle(&roofer->chart, ridge(roofer, from), eave(roofer, to, outward),
                          eave(roofer, from, outward));
    }
    /* A turn opens a gap between two roofs only on its outer side. */
    add_cone(roofer, to, heading - copysignf(GLM_PI_2f, segment->turn), segment->turn);
    if (!segment->follows)
        add_cone(roofer, from, 0, TP_TAU_F);
}

/* Adds the blurred slice, with the sharp one on top, in the field's last two channels. */
static void add_blur(struct tp_step *step, struct tp_target *slice)
{
    struct tp_gpu *gpu = step->frame->gpu;
    const struct tp_shore *shore = tp_step_shore(step);
    float reach = tp_step_pool(step)->water->ripples.reach;
    int shrink = (int)glm_clamp(reach / blur_texels_a_reach / shore->atlas.texel, 1, 8);
    struct tp_target_spec small = {step->target->spec.width / shrink,
                                   step->target->spec.height / shrink};
    float texel = shore->atlas.texel * (float)shrink;
    struct tp_target *grown = tp_target_borrow(gpu, small);
    struct tp_target *across = tp_target_borrow(gpu, small);

    struct tp_draw draw = {TP_SCREEN_DRAW("grow.frag")};
    tp_draw_texture(&draw, "u_source", &step->target->texture, (struct tp_sampling){0});
    TP_UNIFORM(&draw, "u_range", shore->range);
    TP_FLOATS(&draw, "u_growth", blur_growth * reach, texel);
    tp_target_bind(grown);
    tp_gpu_draw(gpu, &draw);

    tp_draw_blur(&draw, "blur.frag", grown, 0, blur_deviation * reach / texel);
    tp_draw_define(&draw, "WIDE_BLUR", true);
    tp_target_bind(across);
    tp_gpu_draw(gpu, &draw);

    tp_draw_blur(&draw, "blurred-field.frag", across, 1, blur_deviation * reach / texel);
    tp_draw_define(&draw, "WIDE_BLUR", true);
    tp_draw_texture(&draw, "u_slice", &slice->texture, (struct tp_sampling){.nearest = true});
    draw.masked = TP_RED | TP_GREEN;
    tp_target_bind(step->target);
    tp_gpu_draw(gpu, &draw);
    tp_target_return(grown);
    tp_target_return(across);
}

static void draw_field(struct tp_step *step)
{
    const struct tp_shore *shore = tp_step_shore(step);
    struct tp_target *slice = tp_step_input(step, step->pass->reads[0].target);
    struct roofer roofer = {
        {step->frame->gpu,
         &shore->atlas,
         {.program.fragment = "field.frag", .depth = TP_DEPTH_WRITE}},
        .span = shore->range.y / cosf(widest_wedge / 2),
    };
    struct tp_draw *draw = &roofer.chart.draw;
    bool blurred =
        tp_draw_define(draw, "BLUR_FIELD", tp_water_uses_blur(tp_step_pool(step)->water));
    tp_draw_texture(draw, "u_slice", &slice->texture, (struct tp_sampling){.nearest = true});
    TP_UNIFORM(draw, "u_range", shore->range);
    TP_FLOATS(draw, "u_texel", 1 / (float)slice->spec.width, 1 / (float)slice->spec.height);

    tp_target_clear((struct tp_color){0});
    TP_EACH (segment, shore->slice->segments)
        add_roof(&roofer, segment);
    tp_chart_background(&roofer.chart, tp_vec3(roofer.span - shore->range.x, 0, 0));
    tp_chart_flush(&roofer.chart);
    if (blurred)
        add_blur(step, slice);
}

const struct tp_pass tp_field_pass = {
    .name = "ripple-field",
    .stage = TP_STAGE_MAPS,
    .reads = {{TP_TARGET_SLICE, .same_index = true}},
    .writes = TP_TARGET_FIELD,
    .count = tp_count_pools,
    .needed = tp_step_has_shore,
    .describe = tp_describe_shore,
    .key = tp_key_shore,
    .draw = draw_field,
};

const struct tp_pass tp_moving_field_pass = {
    .name = "ripple-field-moving",
    .stage = TP_STAGE_MAPS,
    .reads = {{TP_TARGET_MOVING_SLICE, .same_index = true}},
    .writes = TP_TARGET_MOVING_FIELD,
    .count = tp_count_pools,
    .needed = tp_step_has_shore,
    .describe = tp_describe_shore,
    .key = tp_key_shore,
    .draw = draw_field,
};
