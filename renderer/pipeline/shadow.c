/* The sun's depth map. It is fitted to the casters and not to the view, so shadows hold still as
 * the camera moves, and a still scene needs it drawn only once. */
#include "common/transform.h"
#include "renderer/pipeline/passes.h"

enum {
    BORDER_TEXELS = 4, /* left empty, so that clamping lights whatever lies outside the map */
    FIT_STEPS = 16,
};

static const float slope_bias = 1.5F;

/* The lowest floor has nothing to shade, and would only thin the map. */
bool tp_casts_shadow(const struct tp_frame *frame, const struct tp_body *body)
{
    return body->object->cast_shadow && body->bounds.max.y > frame->world.bounds.min.y;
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
        tp_box_merge(&box, &bounds);
    }
    if (tp_box_is_empty(&box))
        return false;

    steady(&box);
    frame->shadow.texel = fmaxf(box.max.x - box.min.x, box.max.y - box.min.y) /
                          (float)(frame->tier->shadow_map_size - 2 * BORDER_TEXELS);
    float border = BORDER_TEXELS * frame->shadow.texel;
    *view = (struct tp_view){
        .target = direction, .up = up, .near = -box.max.z, .far = -box.min.z, .to_view = to_sun};
    view->projection = glms_ortho(box.min.x - border, box.max.x + border, box.min.y - border,
                                  box.max.y + border, view->near, view->far);
    frame->shadow.to_clip = tp_view_to_clip(view);
    return true;
}

void tp_add_shadows(struct tp_frame *frame)
{
    struct tp_view view;
    if (!frame->scene->sun.shadows || frame->tier->shadows == TP_SHADOWS_NONE || !fit(frame, &view))
        return;
    int size[] = {frame->tier->shadow_map_size, frame->tier->shadow_map_size};
    const struct tp_input *camera = tp_camera_inputs(frame, &view, size);
    frame->shadow.pass =
        tp_graph_add(&frame->graph, "shadow",
                     (struct tp_pass_spec){{size[0], size[1], TP_COLOR_NONE}, .keep = true});
    TP_EACH (item, frame->items) {
        struct tp_draw draw = item->draws.shape;
        draw.fragment = "shadow.frag";
        draw.shared = camera;
        /* A body may be a mere sheet, which casts a shadow from either side. */
        if (item->body)
            draw.state.cull = TP_CULL_NONE;
        draw.state.slope_bias = slope_bias;
        if (item->casts_shadow)
            tp_pass_draw(frame->shadow.pass, &draw);
    }
}

void tp_show_shadows(struct tp_frame *frame)
{
    if (!frame->shadow.pass || !tp_frame_offers(frame, "shadow"))
        return;
    struct tp_draw draw = tp_screen_draw(&frame->arena, "show.frag");
    tp_draw_read(&draw, "u_source", frame->shadow.pass, TP_NEAREST);
    frame->picture = tp_graph_filter(&frame->graph, TP_OUTPUT_PASS, tp_frame_target(frame), &draw);
}
