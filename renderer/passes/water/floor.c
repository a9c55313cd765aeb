/* The floor map: how deep the water is, straight down from each point, whatever the camera. */
#include "common/transform.h"
#include "renderer/passes/core/core.h"
#include "renderer/passes/water/chart.h"
#include "renderer/passes/water/water.h"

/* In texels: enough to carry the water's depth a little way into every solid. */
static const float least_blur = 1.2F;

static bool has_floor(const struct tp_step *step)
{
    return tp_atlas_exists(&tp_step_pool(step)->floor);
}

static struct tp_target_spec describe(const struct tp_step *step)
{
    return tp_atlas_spec(&tp_step_pool(step)->floor, false);
}

static bool key(const struct tp_step *step, struct tp_hasher *hasher)
{
    const struct tp_pool *pool = tp_step_pool(step);
    TP_HASH(hasher, pool->floor);
    TP_HASH(hasher, pool->floor_range);
    TP_HASH(hasher, pool->water->depth_blur);
    return tp_key_shore(step, hasher);
}

/* In metres. */
static float blur_of(const struct tp_pool *pool)
{
    return fmaxf(pool->water->depth_blur, least_blur * pool->floor.texel);
}

/* Looks down at `view`, with X across the map and Z up it. It starts a little above the surface, or
 * the dry part of a beach that is only a sheet would be a bottomless hole. */
static mat4s look_down(const struct tp_pool *pool, struct tp_rect view)
{
    float level = pool->water->position.y;
    mat4s swap_y_and_z = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}};
    return glms_mat4_mul(glms_ortho(view.min.x, view.max.x, view.min.y, view.max.y,
                                    -level - blur_of(pool), pool->floor_range - level),
                         swap_y_and_z);
}

static void draw_cell(const struct tp_step *step, const struct tp_knot *x, const struct tp_knot *y)
{
    const struct tp_pool *pool = tp_step_pool(step);
    struct tp_gpu *gpu = step->frame->gpu;
    struct tp_rect view = {tp_vec2(x[0].world, y[0].world), tp_vec2(x[1].world, y[1].world)};
    mat4s to_clip = look_down(pool, view);
    tp_gl.Viewport((GLint)x[0].texels, (GLint)y[0].texels, (GLsizei)(x[1].texels - x[0].texels),
                   (GLsizei)(y[1].texels - y[0].texels));
    TP_EACH (body, step->frame->world.bodies) {
        if (!tp_pool_has_on_floor(pool, body) || !tp_rects_meet(tp_rect_of(&body->bounds), view))
            continue;
        for (size_t i = 0; i < body->part_count; i++) {
            struct tp_draw draw = {.program = {"object.vert", "floor.frag"},
                                   .geometry = tp_geometry_of(body->parts[i].mesh),
                                   .depth = TP_DEPTH_WRITE};
            TP_UNIFORM(&draw, "u_to_world", body->matrix);
            TP_UNIFORM(&draw, "u_to_clip", to_clip);
            TP_FLOATS(&draw, "u_floor", pool->water->position.y, 1 / pool->floor_range);
            if (draw.geometry.primitive == TP_PRIMITIVE_TRIANGLES)
                tp_gpu_draw(gpu, &draw);
        }
    }
    /* What is seen from inside a solid is no depth of water, so it gets no weight in the blur. */
    struct tp_chart chart = {gpu};
    tp_chart_fill(&chart, pool->still.slice, &view, (struct tp_color){0});
}

static void draw_floor(struct tp_step *step)
{
    const struct tp_pool *pool = tp_step_pool(step);
    const struct tp_axis *axes = pool->floor.axes;
    struct tp_gpu *gpu = step->frame->gpu;
    struct tp_target *sharp = tp_target_borrow(gpu, tp_atlas_spec(&pool->floor, true));
    struct tp_target *across = tp_target_borrow(gpu, step->target->spec);
    tp_target_bind(sharp);
    tp_target_clear((struct tp_color){1, 1, 1, 1});
    for (int row = 0; row < axes[1].count - 1; row++) {
        for (int column = 0; column < axes[0].count - 1; column++)
            draw_cell(step, &axes[0].knots[column], &axes[1].knots[row]);
    }

    float deviation = blur_of(pool) / pool->floor.texel;
    struct tp_draw draw;
    tp_draw_blur(&draw, "blur.frag", sharp, 0, deviation);
    tp_target_bind(across);
    tp_gpu_draw(gpu, &draw);
    tp_draw_blur(&draw, "blurred-floor.frag", across, 1, deviation);
    tp_target_bind(step->target);
    tp_gpu_draw(gpu, &draw);
    tp_target_return(sharp);
    tp_target_return(across);
}

const struct tp_pass tp_floor_pass = {
    .name = "floor",
    .stage = TP_STAGE_MAPS,
    .writes = TP_TARGET_FLOOR,
    .count = tp_count_pools,
    .needed = has_floor,
    .describe = describe,
    .key = key,
    .draw = draw_floor,
};
