/* The wake map. Each stretch of a body's trail is drawn with a skirt that has spread with its age,
 * and the depth test merges them into one V. */
#include "renderer/passes/water/chart.h"
#include "renderer/passes/water/water.h"

/* Just under 1, so that a fresh wake shows through where it crosses an old one. */
static const float age_preference = 0.9F;

static bool has_wake(const struct tp_step *step)
{
    return tp_atlas_exists(&tp_step_pool(step)->wake);
}

static struct tp_target_spec describe(const struct tp_step *step)
{
    return tp_atlas_spec(&tp_step_pool(step)->wake, true);
}

static struct tp_chart_vertex skirt_vertex(const struct tp_chart *chart, const struct tp_pool *pool,
                                           const struct tp_stamp *stamp, int side, bool hem)
{
    const struct tp_wake *wake = &pool->water->ripples.wake;
    float margin = pool->wake_width + chart->atlas->texel;
    float spread = wake->spread * stamp->age;
    float distance = hem ? spread + margin : 0;
    float depth =
        (distance - age_preference * spread) / (2 * (wake->spread * wake->duration + margin));
    float fade = stamp->strength * (1 - stamp->age / wake->duration);
    return tp_chart_vertex(chart, stamp->rim[side],
                           glms_vec2_scale(tp_stamp_direction(side), distance), depth,
                           tp_vec3(distance - spread, distance, fade));
}

/* The convex ring round two stamps takes each side from whichever reaches farther that way. */
static void add_stretch(struct tp_chart *chart, const struct tp_pool *pool,
                        const struct tp_stamp *older, const struct tp_stamp *newer)
{
    struct tp_chart_vertex rim[TP_STAMP_SIDES];
    struct tp_chart_vertex hem[TP_STAMP_SIDES];
    for (int side = 0; side < TP_STAMP_SIDES; side++) {
        vec2s advance = glms_vec2_sub(newer->rim[side], older->rim[side]);
        const struct tp_stamp *stamp =
            glms_vec2_dot(advance, tp_stamp_direction(side)) > 0 ? newer : older;
        rim[side] = skirt_vertex(chart, pool, stamp, side, false);
        hem[side] = skirt_vertex(chart, pool, stamp, side, true);
    }
    for (int side = 0; side < TP_STAMP_SIDES; side++) {
        int next = (side + 1) % TP_STAMP_SIDES;
        tp_chart_triangle(chart, rim[0], rim[side], rim[next]);
        tp_chart_triangle(chart, rim[side], hem[side], hem[next]);
        tp_chart_triangle(chart, rim[side], hem[next], rim[next]);
    }
}

static void draw_wake(struct tp_step *step)
{
    const struct tp_pool *pool = tp_step_pool(step);
    struct tp_chart chart = {
        step->frame->gpu, &pool->wake, {.program.fragment = "wake.frag", .depth = TP_DEPTH_WRITE}};
    TP_FLOATS(&chart.draw, "u_width", pool->wake_width);
    tp_target_clear((struct tp_color){1, 1, 0, 1});
    TP_EACH (stamp, pool->trail.stamps)
        add_stretch(&chart, pool, stamp, stamp->joined ? stamp - 1 : stamp);
    tp_chart_flush(&chart);
}

const struct tp_pass tp_wake_pass = {
    .name = "wake",
    .stage = TP_STAGE_MAPS,
    .writes = TP_TARGET_WAKE,
    .count = tp_count_pools,
    .needed = has_wake,
    .describe = describe,
    .draw = draw_wake,
};
