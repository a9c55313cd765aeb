#include "renderer/pipeline/viewport.h"

#include <string.h>

#include "renderer/pipeline/effect.h"
#include "renderer/pipeline/passes.h"

const struct tp_input *tp_camera_inputs(struct tp_frame *frame, const struct tp_view *view,
                                        const int size[2])
{
    struct tp_draw draw = {&frame->arena};
    mat4s to_clip = tp_view_to_clip(view);
    vec3s back = glms_vec3_normalize(glms_vec3_sub(view->position, view->target));
    vec4s eye = view->fov > 0 ? glms_vec4(view->position, 1) : glms_vec4(back, 0);
    tp_draw_spaces(&draw, view, size);
    TP_FLOATS(&draw, "u_pixel", 1 / (float)size[0], 1 / (float)size[1]);
    TP_FLOATS(&draw, "u_depth_range", view->near, view->far - view->near);
    TP_FLOATS(&draw, "u_depth_plane", -back.x, -back.y, -back.z,
              glms_vec3_dot(back, view->position));
    TP_UNIFORM(&draw, "u_eye", eye);
    TP_FLOATS(&draw, "u_camera_up", view->to_view.m01, view->to_view.m11, view->to_view.m21);
    TP_UNIFORM(&draw, "u_to_clip", to_clip);
    return draw.inputs;
}

void tp_viewport_draw(struct tp_viewport *viewport, const char *name, const struct tp_draw *draw)
{
    name = tp_viewport_pass_name(viewport, name);
    if (viewport->color == viewport->frozen || strcmp(viewport->color->name, name) != 0)
        viewport->color = tp_graph_draw_over(&viewport->frame->graph, name, viewport->color);
    tp_pass_draw(viewport->color, draw);
}

struct tp_pass *tp_viewport_backdrop(struct tp_viewport *viewport)
{
    if (!viewport->backdrop)
        viewport->backdrop =
            tp_graph_copy(&viewport->frame->graph, tp_viewport_pass_name(viewport, "backdrop"),
                          viewport->frozen, viewport->frozen->spec.target.color);
    return viewport->backdrop;
}

struct tp_draw tp_viewport_shade(struct tp_viewport *viewport, struct tp_item *item)
{
    struct tp_draw draw = item->draws.color;
    TP_CALL_EFFECTS(viewport->frame, dress, viewport, item, &draw)
    tp_draw_end_layers(&draw);
    tp_draw_lamps(&draw, viewport->frame, &item->bounds, item->pointer);
    draw.shared =
        item->spatial && item->spatial->traits->unshadowed ? viewport->lit : viewport->shadowed;
    if (item->spatial)
        tp_draw_screen(&draw, viewport, item->spatial);
    if (item->draws.transmits)
        tp_draw_behind(&draw, viewport);
    draw.state.mirrored ^= tp_is_mirror(&viewport->view.to_view);
    if (tp_draw_define(&draw, "CLIPPED", glms_vec3_norm2(glms_vec3(viewport->clip)) > 0))
        TP_UNIFORM(&draw, "u_clip_plane", viewport->clip);
    return draw;
}

static int in_order(const void *left, const void *right)
{
    const struct tp_sighting *a = left;
    const struct tp_sighting *b = right;
    if (a->layer != b->layer)
        return TP_ORDER(a->layer, b->layer);
    return a->order != b->order ? TP_ORDER(a->order, b->order) : TP_ORDER(a->item, b->item);
}

void tp_sightings_sort(struct tp_sightings *sightings)
{
    TP_SORT(*sightings, in_order);
}

/* Fills `opaque`, and returns the blended items that are in view. */
static struct tp_sightings sight(struct tp_viewport *viewport)
{
    struct tp_frustum frustum = tp_view_frustum(&viewport->view);
    struct tp_sightings blended = {0};
    TP_EACH (item, *viewport->items) {
        if (!tp_item_may_show(item, &frustum))
            continue;
        vec3s center = tp_box_center(&item->bounds);
        float depth = tp_view_depth(&viewport->view, center);
        if (item->draws.color.state.blend) {
            TP_PUSH(blended, (struct tp_sighting){item, .order = -depth});
            continue;
        }
        /* By its far side, so that a floor comes after what stands on it and hides it. */
        TP_PUSH(viewport->opaque,
                (struct tp_sighting){item, .order = depth +
                                                    glms_vec3_distance(center, item->bounds.max)});
    }
    tp_sightings_sort(&viewport->opaque);
    tp_arena_adopt(&viewport->frame->arena, viewport->opaque.items);
    return blended;
}

/* The standard pass, and then one for each name that effects give their items. */
static void add_opaque(struct tp_viewport *viewport)
{
    const struct tp_frame *frame = viewport->frame;
    struct tp_pass_spec spec = {
        viewport->target, .clear = tp_premultiply(viewport->background ? *viewport->background
                                                                       : frame->scene->background)};
    spec.target.depth = true;
    spec.target.samples = frame->tier->antialiasing == TP_ANTIALIASING_MSAA && !viewport->name
                              ? frame->tier->samples
                              : 0;
    viewport->color =
        tp_graph_add(&viewport->frame->graph, tp_viewport_pass_name(viewport, "opaque"), spec);

    TP_EXPECT(viewport->color->draws, viewport->opaque.count);
    struct tp_strings names = {0};
    tp_strings_add(&names, "opaque");
    for (size_t i = 0; i < names.count; i++) {
        TP_EACH (seen, viewport->opaque) {
            const char *name = seen->item->pass_name ? seen->item->pass_name : "opaque";
            if (strcmp(name, names.items[i]) == 0) {
                struct tp_draw draw = tp_viewport_shade(viewport, seen->item);
                if (!tp_draw_partly_sunlit(viewport, name, seen->item, draw))
                    tp_viewport_draw(viewport, name, &draw);
            } else if (!i) {
                tp_strings_add(&names, "%s", name);
            }
        }
    }
    tp_strings_finish(&names);
}

void tp_viewport_mirror(struct tp_viewport *given, vec3s point, vec3s normal)
{
    const struct tp_frame *frame = given->frame;
    vec4s plane = glms_vec4(normal, -glms_vec3_dot(normal, point));
    given->clip = glms_vec4_scale(
        plane, copysignf(1, glms_vec4_dot(plane, glms_vec4(given->view.position, 1))));
    tp_view_mirror(&given->view, plane, &frame->world, &frame->extras);
}

struct tp_viewport *tp_viewport_create(struct tp_viewport given)
{
    struct tp_frame *frame = given.frame;
    struct tp_viewport *viewport = tp_arena_alloc(&frame->arena, 1, sizeof(given));
    *viewport = given;
    viewport->camera =
        tp_camera_inputs(frame, &given.view, (int[]){given.target.width, given.target.height});
    tp_add_light(viewport);
    struct tp_sightings blended = sight(viewport);
    add_opaque(viewport);
    tp_add_sky(viewport);
    if (!given.without_effects) {
        TP_CALL_EFFECTS(frame, draw, viewport)
    }
    tp_add_blended(viewport, &blended);
    tp_arena_adopt(&frame->arena, viewport->dividers.items);
    free(blended.items);
    return viewport;
}
