/* The slice: white where a body crosses the surface, seen from above. Solids are white in every
 * channel. The lines of open meshes, which enclose nothing, are left out of blue. */
#include "renderer/passes/water/chart.h"
#include "renderer/passes/water/water.h"

static bool is_moving(const struct tp_step *step)
{
    return step->pass == &tp_moving_slice_pass || step->pass == &tp_moving_field_pass;
}

const struct tp_shore *tp_step_shore(const struct tp_step *step)
{
    return is_moving(step) ? &tp_step_pool(step)->moving : &tp_step_pool(step)->still;
}

bool tp_step_has_shore(const struct tp_step *step)
{
    return tp_atlas_exists(&tp_step_shore(step)->atlas);
}

struct tp_target_spec tp_describe_shore(const struct tp_step *step)
{
    return tp_atlas_spec(&tp_step_shore(step)->atlas, true);
}

bool tp_key_shore(const struct tp_step *step, struct tp_hasher *hasher)
{
    if (is_moving(step) && !step->frame->paused)
        return false;
    const struct tp_pool *pool = tp_step_pool(step);
    const struct tp_shore *shore = tp_step_shore(step);
    const struct tp_world *world = &step->frame->world;
    struct tp_digest bodies = is_moving(step) ? tp_world_key(world, true) : world->still_key;
    float blurred_reach = tp_water_uses_blur(pool->water) ? pool->water->ripples.reach : 0;
    TP_HASH(hasher, bodies);
    TP_HASH(hasher, pool->water->position.y);
    TP_HASH(hasher, pool->area);
    TP_HASH(hasher, shore->atlas);
    TP_HASH(hasher, shore->range);
    TP_HASH(hasher, blurred_reach);
    return true;
}

/* As a strip a texel wide: drivers differ in which texels a line covers. */
static void add_line(struct tp_chart *chart, const struct tp_segment *segment)
{
    vec2s along = glms_vec2_scale_as(glms_vec2_sub(segment->to, segment->from),
                                     chart->atlas->texel * GLM_SQRT1_2f);
    vec2s left = tp_vec2(-along.y, along.x);
    struct tp_chart_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = tp_chart_vertex(chart, i & 2 ? segment->to : segment->from,
                                     i & 1 ? left : glms_vec2_negate(left), 0, glms_vec3_zero());
    }
    tp_chart_triangle(chart, corners[0], corners[1], corners[2]);
    tp_chart_triangle(chart, corners[1], corners[2], corners[3]);
}

static void draw_slice(struct tp_step *step)
{
    const struct tp_shore *shore = tp_step_shore(step);
    struct tp_chart chart = {step->frame->gpu, &shore->atlas, {.program.fragment = "flat.frag"}};
    tp_target_clear((struct tp_color){0, 0, 0, 1});
    TP_FLOATS(&chart.draw, "u_color", 1, 1, 0, 1);
    TP_EACH (segment, shore->slice->segments) {
        if (!segment->filled)
            add_line(&chart, segment);
    }
    tp_chart_flush(&chart);
    tp_chart_fill(&chart, shore->slice, NULL, (struct tp_color){1, 1, 1, 1});
}

const struct tp_pass tp_slice_pass = {
    .name = "slice",
    .stage = TP_STAGE_MAPS,
    .writes = TP_TARGET_SLICE,
    .count = tp_count_pools,
    .needed = tp_step_has_shore,
    .describe = tp_describe_shore,
    .key = tp_key_shore,
    .draw = draw_slice,
};

const struct tp_pass tp_moving_slice_pass = {
    .name = "slice-moving",
    .stage = TP_STAGE_MAPS,
    .writes = TP_TARGET_MOVING_SLICE,
    .count = tp_count_pools,
    .needed = tp_step_has_shore,
    .describe = tp_describe_shore,
    .key = tp_key_shore,
    .draw = draw_slice,
};
