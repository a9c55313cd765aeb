/* The lights' depth maps. The sun's is fitted to the casters and not to the view, so shadows hold
 * still as the camera moves, and a still scene needs it drawn only once. */
#include <string.h>

#include "common/transform.h"
#include "renderer/pipeline/passes.h"

enum {
    BORDER_TEXELS = 4, /* left empty, so that clamping lights whatever lies outside the map */
    FIT_STEPS = 16,
};

static const float slope_bias = 1.5F;
static const float widest_spot = 160; /* degrees that its map takes in */
/* Of a moving body's height. A foot that dips through the floor must not coarsen every shadow. */
static const float sunk_share = 0.1F;

float tp_lowest_shade(const struct tp_world *world)
{
    float lowest = INFINITY;
    TP_EACH (body, world->bodies) {
        const struct tp_box *box = &body->bounds;
        float sunk = body->moves ? sunk_share * (box->max.y - box->min.y) : 0;
        lowest = fminf(lowest, box->min.y + sunk);
    }
    return lowest;
}

/* The lowest floor has nothing to shade, and would only thin the map. */
bool tp_casts_shadow(const struct tp_frame *frame, const struct tp_body *body)
{
    return body->object->cast_shadow &&
           body->bounds.max.y + body->margin > frame->lighting.lowest_shade;
}

/* Grows the box to a coarse lattice, so that a bobbing boat doesn't make every shadow crawl. */
static void steady(struct tp_box *box)
{
    float longest = fmaxf(glms_vec3_max(glms_vec3_sub(box->max, box->min)), 1e-3F);
    float step = exp2f(ceilf(log2f(longest))) / FIT_STEPS;
    for (int axis = 0; axis < 3; axis++) {
        box->min.raw[axis] = (ceilf(box->min.raw[axis] / step) - 1) * step;
        box->max.raw[axis] = (floorf(box->max.raw[axis] / step) + 1) * step;
    }
}

/* False if nothing casts a shadow. */
static bool fit(struct tp_frame *frame, struct tp_view *view)
{
    vec3s direction = glms_vec3_normalize(frame->scene->sun.direction);
    vec3s up = fabsf(direction.y) < 0.999F ? tp_vec3(0, 1, 0) : tp_vec3(0, 0, -1);
    mat4s to_sun = glms_look(glms_vec3_zero(), direction, up);
    struct tp_box box = tp_box_transform(&frame->extras.actors, &to_sun);
    TP_EACH (body, frame->world.bodies) {
        if (!tp_casts_shadow(frame, body))
            continue;
        mat4s matrix = glms_mat4_mul(to_sun, body->matrix);
        struct tp_box bounds = tp_box_transform(&body->local_bounds, &matrix);
        tp_box_grow(&bounds, body->margin);
        tp_box_merge(&box, &bounds);
    }
    if (tp_box_is_empty(&box))
        return false;

    steady(&box);
    frame->lighting.shadow.texel = fmaxf(box.max.x - box.min.x, box.max.y - box.min.y) /
                                   (float)(frame->tier->shadow_map_size - 2 * BORDER_TEXELS);
    float border = BORDER_TEXELS * frame->lighting.shadow.texel;
    *view = (struct tp_view){
        .target = direction, .up = up, .near = -box.max.z, .far = -box.min.z, .to_view = to_sun};
    view->projection = glms_ortho(box.min.x - border, box.max.x + border, box.min.y - border,
                                  box.max.y + border, view->near, view->far);
    frame->lighting.shadow.to_clip = tp_view_to_clip(view);
    return true;
}

static struct tp_draw cast(const struct tp_item *item, const struct tp_input *camera)
{
    struct tp_draw draw = item->draws.shape;
    draw.fragment = "shadow.frag";
    draw.shared = camera;
    draw.state.slope_bias = slope_bias;
    return draw;
}

static struct tp_pass *add_map(struct tp_frame *frame, const char *name, int side)
{
    return tp_graph_add(
        &frame->graph, name,
        (struct tp_pass_spec){{side, side, TP_COLOR_NONE}, .keep = true, .separable = true});
}

static void add_sun(struct tp_frame *frame)
{
    struct tp_view view;
    if (!frame->scene->sun.shadows || frame->tier->shadows == TP_SHADOWS_NONE || !fit(frame, &view))
        return;
    int size[] = {frame->tier->shadow_map_size, frame->tier->shadow_map_size};
    const struct tp_input *camera = tp_camera_inputs(frame, &view, size);
    struct tp_shadow *shadow = &frame->lighting.shadow;
    shadow->pass = add_map(frame, "shadow", size[0]);
    TP_EACH (item, frame->items) {
        struct tp_draw draw = cast(item, camera);
        /* A body may be a mere sheet, which casts a shadow from either side. But a hull that shows
         * only its inside must not shade what it surrounds. */
        if (item->body && draw.state.cull == TP_CULL_BACK)
            draw.state.cull = TP_CULL_NONE;
        if (!item->spatial && (!item->body || item->body->moves))
            draw.reach =
                tp_box_in_pixels(&item->bounds, &shadow->to_clip, &shadow->pass->spec.target);
        if (item->casts_shadow)
            tp_pass_draw(shadow->pass, &draw);
    }
}

static struct tp_view view_from(const struct tp_light *spot)
{
    vec3s up = fabsf(spot->direction.y) < 0.999F ? tp_vec3(0, 1, 0) : tp_vec3(0, 0, -1);
    /* The margin keeps a filter's taps out of the next spot's quarter. */
    struct tp_view view = {spot->position,
                           glms_vec3_add(spot->position, spot->direction),
                           up,
                           .fov = fminf(2.04F * spot->angle, widest_spot),
                           .near = fminf(0.05F, spot->range / 100),
                           .far = spot->range};
    view.to_view = glms_look(spot->position, spot->direction, up);
    view.projection = glms_perspective(glm_rad(view.fov), 1, view.near, view.far);
    return view;
}

/* Back faces cast nothing here, so a lamp shines out of its own bulb. */
static void add_spot(struct tp_frame *frame, const struct tp_lamp *lamp)
{
    struct tp_spot_shadows *spots = &frame->lighting.spot_shadows;
    int side = frame->tier->shadow_map_size / 2;
    int region[] = {(int)(spots->count % 2) * side, (int)(spots->count / 2) * side, side, side};
    struct tp_view view = view_from(&lamp->light);
    struct tp_frustum frustum = tp_view_frustum(&view);
    const struct tp_input *camera = tp_camera_inputs(frame, &view, &region[2]);
    if (!spots->pass)
        spots->pass = add_map(frame, "spot-shadow", 2 * side);
    TP_EACH (item, frame->items) {
        struct tp_draw draw = cast(item, camera);
        memcpy(draw.state.region, region, sizeof(region));
        draw.geometry.moves |= lamp->moves;
        if (item->casts_shadow && tp_item_may_show(item, &frustum))
            tp_pass_draw(spots->pass, &draw);
    }
    spots->lamps[spots->count] = lamp;
    spots->to_clip[spots->count++] = tp_view_to_clip(&view);
}

void tp_add_shadows(struct tp_frame *frame)
{
    const struct tp_tier *tier = frame->tier;
    add_sun(frame);
    if (!tier->spot_shadows || tier->shadows == TP_SHADOWS_NONE || tier->api == TP_API_GLES2)
        return;
    TP_EACH (lamp, frame->world.lamps) {
        if (lamp->light.type != TP_LIGHT_SPOT || !lamp->light.shadows)
            continue;
        if (frame->lighting.spot_shadows.count == (size_t)tier->spot_shadows) {
            tp_strings_add(&frame->loader->warnings,
                           "%s/lights: on the tier %s, only the first %d spots cast shadows; set "
                           "`shadows` to false on the others",
                           lamp->owner, tier->name, tier->spot_shadows);
            return;
        }
        add_spot(frame, lamp);
    }
}

void tp_show_shadows(struct tp_frame *frame)
{
    if (!frame->lighting.shadow.pass || !tp_frame_offers(frame, "shadow"))
        return;
    struct tp_draw draw = tp_screen_draw(&frame->arena, "show.frag");
    tp_draw_read(&draw, "u_source", frame->lighting.shadow.pass, TP_NEAREST);
    frame->picture = tp_graph_filter(&frame->graph, TP_OUTPUT_PASS, tp_frame_target(frame), &draw);
}
