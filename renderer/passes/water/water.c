/* Plans each body of water, and dresses what lies under it. */
#include "renderer/passes/water/water.h"

#include <strings.h>

size_t tp_count_pools(const struct tp_frame *frame)
{
    return frame->scene->water.count;
}

const struct tp_pool *tp_step_pool(const struct tp_step *step)
{
    return step->frame->water->far_first[step->index];
}

static bool prepare(struct tp_frame *frame, struct tp_error *error)
{
    frame->water = tp_arena_alloc(&frame->arena, 1, sizeof(*frame->water));
    for (size_t i = 0; i < tp_count_pools(frame); i++) {
        struct tp_pool_spec spec = {&frame->world, &frame->scene->water.items[i],
                                    frame->tier->map_size,
                                    .all_maps = strcasecmp(frame->output, TP_TARGET_COLOR) != 0};
        if (!tp_pool_init(&frame->water->pools[i], &spec, frame->loader, error)) {
            tp_error_locate(error, "/water/%zu", i);
            return false;
        }
    }
    return true;
}

static float height_from_eye(const struct tp_frame *frame, const struct tp_pool *pool)
{
    return fabsf(frame->view.position.y - pool->water->position.y);
}

/* Level planes can't cross, so their heights alone give the order of drawing. */
static void arrange(struct tp_frame *frame)
{
    const struct tp_pool **order = frame->water->far_first;
    for (size_t i = 0; i < tp_count_pools(frame); i++) {
        const struct tp_pool *pool = &frame->water->pools[i];
        size_t place = i;
        for (; place && height_from_eye(frame, order[place - 1]) < height_from_eye(frame, pool);
             place--)
            order[place] = order[place - 1];
        order[place] = pool;
    }
}

/* A body takes its caustics and haze from one water: the one that covers most of it. */
static const struct tp_pool *pool_over(const struct tp_frame *frame, const struct tp_body *body)
{
    const struct tp_pool *best = NULL;
    float best_cover = -1;
    for (size_t i = 0; i < tp_count_pools(frame); i++) {
        const struct tp_pool *pool = &frame->water->pools[i];
        struct tp_rect covered = tp_rect_overlap(tp_rect_of(&body->bounds), pool->area);
        float cover = tp_rect_size(covered).x * tp_rect_size(covered).y;
        if ((pool->water->caustics.enabled || pool->water->visibility > 0) &&
            body->bounds.min.y < pool->water->position.y && !tp_rect_is_empty(covered) &&
            cover > best_cover) {
            best = pool;
            best_cover = cover;
        }
    }
    return best;
}

static void add_caustics(struct tp_draw *draw, const struct tp_frame *frame,
                         const struct tp_pool *pool)
{
    const struct tp_caustics *caustics = &pool->water->caustics;
    vec2s scrolls[] = {
        tp_scroll(glms_vec2_scale(tp_vec2(1, 0.4F), caustics->speed), frame->time),
        tp_scroll(glms_vec2_scale(tp_vec2(0.3F, -1.1F), caustics->speed), frame->time)};
    tp_draw_texture(draw, "u_caustics", tp_texture_of(frame->gpu, pool->textures.caustics),
                    (struct tp_sampling){TP_TILED, .mipmaps = true});
    TP_UNIFORM(draw, "u_caustic_color", caustics->color);
    TP_UNIFORM(draw, "u_caustic_scroll", scrolls);
    TP_FLOATS(draw, "u_caustic_scales", 1 / caustics->scale, 1 / caustics->depth);
}

static bool is_flush(const struct tp_frame *frame, const struct tp_body *body)
{
    const float tolerance = 1e-4F;
    TP_EACH (water, frame->scene->water) {
        if (fabsf(body->bounds.max.y - water->position.y) < tolerance)
            return true;
    }
    return false;
}

static void dress(struct tp_step *step, const struct tp_body *body, const struct tp_part *part,
                  struct tp_draw *draw)
{
    /* A top that lies in a water's plane would fight it for each pixel, so it is made to win. */
    if (is_flush(step->frame, body))
        draw->slope_bias = -0.25F;
    const struct tp_pool *pool = pool_over(step->frame, body);
    if (!tp_draw_define(draw, "UNDER_WATER", pool))
        return;
    const struct tp_water *water = pool->water;
    struct tp_color haze = water->deep_color;
    haze.a = water->visibility > 0 ? 1 / fmaxf(water->visibility, 1e-3F) : 0;
    TP_UNIFORM(draw, "u_water_haze", haze);
    TP_FLOATS(draw, "u_water_level", water->position.y);
    TP_FLOATS(draw, "u_water_rectangle", water->position.x, water->position.z, water->size.x / 2,
              water->size.y / 2);
    if (tp_draw_define(draw, "CAUSTICS",
                       water->caustics.enabled && part->surface.shading != TP_SHADING_UNLIT))
        add_caustics(draw, step->frame, pool);
}

static void finish(struct tp_frame *frame)
{
    for (size_t i = 0; frame->water && i < tp_count_pools(frame); i++)
        tp_pool_finish(&frame->water->pools[i]);
}

const struct tp_effect tp_water_effect = {
    .passes =
        TP_PASSES(&tp_slice_pass, &tp_field_pass, &tp_moving_slice_pass, &tp_moving_field_pass,
                  &tp_wake_pass, &tp_floor_pass, &tp_abyss_pass, &tp_backdrop_pass,
                  &tp_surface_pass, &tp_water_canvas_output, &tp_water_map_output),
    .prepare = prepare,
    .arrange = arrange,
    .dress = dress,
    .finish = finish,
};
