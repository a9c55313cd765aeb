/* The view through water: from above, on what lies in it; and from a camera that is in it. */
#include "renderer/effects/water/water.h"

enum {
    LENS_SAMPLES = 8
};

/* What is left of a thing's own colour at the end of `underwater.sight` is e to minus this. */
static const float sight_decay = 3;
/* Water climbs the lens by this share of its distance, so that no gap opens beside the surface. */
static const float meniscus = 0.012F;

/* A thing takes its caustics and haze from one water: the one that covers most of it. */
static const struct tp_basin *basin_over(const struct tp_water_bodies *bodies,
                                         const struct tp_box *bounds)
{
    const struct tp_basin *best = NULL;
    float best_cover = -1;
    for (size_t i = 0; i < bodies->count; i++) {
        const struct tp_basin *basin = &bodies->items[i].basin;
        struct tp_rect covered = tp_rect_overlap(tp_rect_of(bounds), basin->area);
        float cover = tp_rect_size(covered).x * tp_rect_size(covered).y;
        if ((basin->water->caustics.enabled || basin->water->visibility > 0) &&
            bounds->min.y < basin->water->position.y && !tp_rect_is_empty(covered) &&
            cover > best_cover) {
            best = basin;
            best_cover = cover;
        }
    }
    return best;
}

/* The hollow that walls in the middle of `bounds`, and is not much smaller. */
static const struct tp_hollow *hollow_round(const struct tp_basin *basin,
                                            const struct tp_box *bounds)
{
    const struct tp_waterlines *sets[] = {basin->still.lines, basin->moving.lines};
    for (size_t i = 0; i < TP_COUNT(sets); i++) {
        TP_EACH (hollow, sets[i]->hollows.list) {
            if (tp_box_distance2(&hollow->bounds, tp_box_center(bounds)) == 0 &&
                bounds->min.y >= hollow->bounds.min.y)
                return hollow;
        }
    }
    return NULL;
}

static bool is_in(const struct tp_basin *basin, const struct tp_view *view)
{
    const struct tp_hollow *hollow =
        hollow_round(basin, &(struct tp_box){view->position, view->position});
    if (!basin->water->underwater.enabled || view->fov == 0 ||
        !tp_liquid_covers(basin->liquid, tp_plan(view->position)) ||
        (hollow && tp_hollow_holds(hollow, tp_plan(view->position))))
        return false;
    for (int corner = 0; corner < 4; corner++) {
        struct tp_ray ray = tp_view_ray(view, tp_vec2((float)(corner & 1), (float)(corner >> 1)));
        float depth = tp_view_depth(view, glms_vec3_add(ray.origin, ray.direction));
        vec3s lens = tp_vec3_step(ray.origin, ray.direction, view->near / depth);
        if (fmaxf(lens.y, view->position.y - view->near) <
            tp_cut_height(&basin->cut, tp_plan(lens)))
            return true;
    }
    return false;
}

const struct tp_basin *tp_basin_round(struct tp_water_bodies *bodies,
                                      const struct tp_viewport *viewport)
{
    if (bodies->camera == viewport->camera)
        return bodies->round;
    const struct tp_basin *lowest = NULL;
    /* A mirror's camera stands under the ground, and is in nothing. */
    for (size_t i = 0; i < bodies->count && !tp_is_mirror(&viewport->view.to_view); i++) {
        const struct tp_basin *basin = &bodies->items[i].basin;
        if (viewport->view.position.y - viewport->view.near <
                basin->water->position.y + basin->swell.height &&
            (!lowest || basin->water->position.y < lowest->water->position.y) &&
            is_in(basin, &viewport->view))
            lowest = basin;
    }
    bodies->camera = viewport->camera;
    bodies->round = lowest;
    return lowest;
}

static void add_extent(struct tp_draw *draw, const struct tp_water *water)
{
    TP_FLOATS(draw, "u_water_level", water->position.y);
    TP_FLOATS(draw, "u_water_rectangle", water->position.x, water->position.z, water->size.x / 2,
              water->size.y / 2);
}

/* The surface's heights along a level line across the lens, and its slope away from that line. */
static void add_lens(struct tp_draw *draw, const struct tp_view *view, const struct tp_cut *cut)
{
    vec3s ahead = glms_vec3_scale_as(glms_vec3_sub(view->target, view->position), view->near);
    vec2s center = tp_plan(glms_vec3_add(view->position, ahead));
    float radius = view->near * hypotf(1 / view->projection.m00, 1 / view->projection.m11);
    float bearing = atan2f(ahead.z, ahead.x);
    vec2s forward = tp_vec2(cosf(bearing), sinf(bearing));
    float spacing = 2 * radius / (LENS_SAMPLES - 1);
    vec2s step = glms_vec2_scale(tp_vec2(-forward.y, forward.x), spacing);
    vec2s first = glms_vec2_muladds(step, -(LENS_SAMPLES - 1) / 2.0F, center);
    float heights[LENS_SAMPLES];
    for (int i = 0; i < LENS_SAMPLES; i++)
        heights[i] = tp_cut_height(cut, glms_vec2_muladds(step, (float)i, first)) -
                     view->position.y + meniscus * view->near;
    float climb = tp_cut_height(cut, glms_vec2_muladds(forward, spacing, center)) -
                  tp_cut_height(cut, center);
    first = glms_vec2_sub(first, tp_plan(view->position));
    step = glms_vec2_divs(step, spacing * spacing);
    vec2s slope = glms_vec2_scale(forward, climb / spacing);
    TP_UNIFORM(draw, "u_lens_heights", heights);
    TP_FLOATS(draw, "u_lens_line", first.x, first.y, step.x, step.y);
    TP_UNIFORM(draw, "u_lens_slope", slope);
}

void tp_draw_immersed(struct tp_draw *draw, const struct tp_viewport *viewport,
                      const struct tp_basin *basin)
{
    const struct tp_water *water = basin->water;
    vec3s daylight = viewport->frame->lighting.daylight;
    struct tp_color colors[] = {tp_color_under(water->deep_color, daylight),
                                tp_color_under(water->shallow_color, daylight)};
    tp_draw_define(draw, "IMMERSED", true);
    add_extent(draw, water);
    add_lens(draw, &viewport->view, &basin->cut);
    TP_UNIFORM(draw, "u_murk_colors", colors);
    TP_FLOATS(draw, "u_murk_density", sight_decay / water->underwater.sight);
}

static void add_caustics(struct tp_draw *draw, const struct tp_basin *basin,
                         const struct tp_frame *frame)
{
    double time = frame->time;
    const struct tp_caustics *caustics = &basin->water->caustics;
    vec2s scrolls[] = {tp_scroll(glms_vec2_scale(tp_vec2(1, 0.4F), caustics->speed), time),
                       tp_scroll(glms_vec2_scale(tp_vec2(0.3F, -1.1F), caustics->speed), time)};
    tp_draw_picture(draw, "u_caustics", basin->textures.caustics,
                    (struct tp_sampling){TP_TILED, .mipmaps = true, .one_level = true});
    struct tp_color color = tp_color_under(caustics->color, frame->lighting.sunshine);
    TP_UNIFORM(draw, "u_caustic_color", color);
    TP_UNIFORM(draw, "u_caustic_scroll", scrolls)->moves = true;
    TP_FLOATS(draw, "u_caustic_scales", 1 / caustics->scale, 1 / caustics->depth);
}

static void add_hollow(struct tp_draw *draw, const struct tp_hollow *hollow)
{
    float limits[2][TP_HOLLOW_AXES];
    for (int axis = 0; axis < TP_HOLLOW_AXES; axis++) {
        limits[0][axis] = hollow->spans[axis].x;
        limits[1][axis] = hollow->spans[axis].y;
    }
    tp_draw_define(draw, "HOLLOW", true);
    TP_UNIFORM(draw, "u_hollow", limits);
}

void tp_dress_in_water(void *state, const struct tp_viewport *viewport, const struct tp_item *item,
                       struct tp_draw *draw)
{
    const float flush_tolerance = 1e-4F;
    const struct tp_frame *frame = viewport->frame;
    struct tp_water_bodies *bodies = state;
    const struct tp_box *bounds = item->body ? &item->body->bounds : &item->bounds;
    /* A top that lies in a water's plane would fight it for each pixel, so it is made to win. */
    for (size_t i = 0; i < bodies->count; i++) {
        if (fabsf(bounds->max.y - bodies->items[i].basin.water->position.y) < flush_tolerance)
            draw->state.slope_bias = -0.25F;
    }
    const struct tp_basin *round = tp_basin_round(bodies, viewport);
    const struct tp_basin *basin = round ? round : basin_over(bodies, bounds);
    if (!basin)
        return;
    const struct tp_water *water = basin->water;
    struct tp_color haze = tp_color_under(water->deep_color, frame->lighting.daylight);
    haze.a = water->visibility > 0 ? 1 / fmaxf(water->visibility, 1e-3F) : 0;
    tp_draw_layer(draw, "underwater");
    TP_UNIFORM(draw, "u_water_haze", haze);
    add_extent(draw, water);
    if (tp_draw_define(draw, "CAUSTICS",
                       water->caustics.enabled && item->part->surface.shading != TP_SHADING_UNLIT))
        add_caustics(draw, basin, frame);
    const struct tp_hollow *hollow = hollow_round(basin, bounds);
    if (hollow)
        add_hollow(draw, hollow);
    if (round) {
        tp_draw_immersed(draw, viewport, basin);
        tp_draw_waves(draw, basin, frame->time);
    }
}

void tp_draw_murk(struct tp_viewport *viewport, const struct tp_basin *basin)
{
    struct tp_draw draw = tp_screen_draw(&viewport->frame->arena, "murk.frag");
    mat4s from_clip = glms_mat4_inv(tp_view_to_clip(&viewport->view));
    draw.state = (struct tp_draw_state){TP_BLEND_OVER, TP_DEPTH_TEST};
    draw.shared = viewport->lit;
    tp_draw_immersed(&draw, viewport, basin);
    TP_UNIFORM(&draw, "u_from_clip", from_clip);
    tp_viewport_draw(viewport, "abyss", &draw);
}

/* Whether the line of sight through a point of the picture meets the surface, whatever its swell.
 */
static bool looks_into(const struct tp_view *view, const struct tp_basin *basin, vec2s point)
{
    struct tp_ray ray = tp_view_ray(view, point);
    for (int side = -1; side <= 1; side += 2) {
        float drop = ray.origin.y - (basin->cut.level + (float)side * basin->swell.height);
        if (drop <= 0 || ray.direction.y >= 0)
            return false;
        vec3s hit = tp_vec3_step(ray.origin, ray.direction, -drop / ray.direction.y);
        if (!tp_liquid_covers(basin->liquid, tp_plan(hit)) || tp_view_depth(view, hit) >= view->far)
            return false;
    }
    return true;
}

static bool fills_row(const struct tp_viewport *viewport, const struct tp_basin *basin, int row)
{
    float y = 1 - (float)row / (float)viewport->target.height;
    return looks_into(&viewport->view, basin, tp_vec2(0, y)) &&
           looks_into(&viewport->view, basin, tp_vec2(1, y));
}

/* From the bottom of the picture. The surface is convex, so the first and last tell for all. */
static int count_filled_rows(const struct tp_viewport *viewport, const struct tp_basin *basin)
{
    int filled = 0;
    for (int step = fills_row(viewport, basin, 0) ? TP_MAX_FRAME_SIDE : 0; step; step /= 2) {
        if (filled + step <= viewport->target.height && fills_row(viewport, basin, filled + step))
            filled += step;
    }
    return filled;
}

/* Where water that is not clear has no bed, the view through it ends in its deep colour and not in
 * the sky. That hides the edge of whatever bed there is. */
void tp_draw_abyss(struct tp_viewport *viewport, const struct tp_water_sight *sight)
{
    struct tp_color color =
        tp_color_under(sight->body->basin.water->deep_color, viewport->frame->lighting.daylight);
    struct tp_draw draw = tp_sheet_draw(viewport, sight, "abyss.frag");
    draw.state.depth = TP_DEPTH_TEST;
    tp_draw_define(&draw, "BEHIND_ALL", true);
    TP_UNIFORM(&draw, "u_color", color);
    tp_viewport_hide_sky(viewport, count_filled_rows(viewport, &sight->body->basin));
    tp_viewport_draw(viewport, "abyss", &draw);
}
