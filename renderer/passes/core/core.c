/* Sorts the world's parts into the lists that the passes draw. */
#include "renderer/passes/core/core.h"

#include "common/transform.h"

static bool prepare(struct tp_frame *frame, struct tp_error *error)
{
    frame->objects = tp_arena_alloc(&frame->arena, 1, sizeof(*frame->objects));
    return tp_post_prepare(frame, error);
}

static bool in_view(const vec4s planes[6], const struct tp_box *box)
{
    for (int i = 0; i < 6; i++) {
        vec3s normal = glms_vec3(planes[i]);
        int leading = (normal.x > 0) | (normal.y > 0) << 1 | (normal.z > 0) << 2;
        if (glms_vec3_dot(normal, tp_box_corner(box, leading)) + planes[i].w < 0)
            return false;
    }
    return true;
}

static bool is_behind_water(const struct tp_frame *frame, vec3s point)
{
    TP_EACH (water, frame->scene->water) {
        vec3s offset = glms_vec3_sub(point, water->position);
        if ((offset.y < 0) == (frame->view.position.y > water->position.y) &&
            2 * fabsf(offset.x) <= water->size.x && 2 * fabsf(offset.z) <= water->size.y)
            return true;
    }
    return false;
}

static const struct tp_water *water_through(const struct tp_frame *frame, const struct tp_box *box)
{
    TP_EACH (water, frame->scene->water) {
        vec3s half = tp_vec3(water->size.x / 2, 0, water->size.y / 2);
        vec3s low = glms_vec3_sub(glms_vec3_sub(box->min, half), water->position);
        vec3s high = glms_vec3_sub(glms_vec3_add(box->max, half), water->position);
        if (glms_vec3_max(low) < 0 && glms_vec3_min(high) > 0)
            return water;
    }
    return NULL;
}

static void add_item(struct tp_items *list, struct tp_item item)
{
    item.index = list->count;
    TP_PUSH(*list, item);
}

static void add_part(struct tp_frame *frame, struct tp_item item)
{
    struct tp_objects_state *state = frame->objects;
    struct tp_box bounds = tp_box_transform(&item.part->mesh->bounds, &item.body->matrix);
    vec3s center = tp_box_center(&bounds);
    float depth = tp_frame_depth_of(frame, center);
    if (item.part->surface.alpha_mode != TP_ALPHA_BLEND) {
        /* By its far side, so that a floor comes after what stands on it and hides it. */
        item.order = depth + glms_vec3_distance(center, bounds.max);
        add_item(&state->opaque, item);
        return;
    }
    item.order = -depth;
    const struct tp_water *water = water_through(frame, &bounds);
    if (!water) {
        add_item(is_behind_water(frame, center) ? &state->submerged : &state->transparent, item);
        return;
    }
    /* The water goes between the piece on the eye's side of it and the other piece. */
    float side = frame->view.position.y > water->position.y ? 1 : -1;
    item.kept = tp_vec2(side, -side * water->position.y);
    add_item(&state->transparent, item);
    item.kept = glms_vec2_negate(item.kept);
    add_item(&state->submerged, item);
}

static int by_order(const void *left, const void *right)
{
    const struct tp_item *a = left;
    const struct tp_item *b = right;
    return a->order != b->order ? TP_ORDER(a->order, b->order) : TP_ORDER(a->index, b->index);
}

static void arrange(struct tp_frame *frame)
{
    vec4s planes[6];
    glms_frustum_planes(frame->to_clip, planes);
    TP_EACH (body, frame->world.bodies) {
        for (size_t i = 0; i < body->part_count && in_view(planes, &body->bounds); i++)
            add_part(frame, (struct tp_item){body, &body->parts[i]});
    }
    TP_SORT(frame->objects->opaque, by_order);
    TP_SORT(frame->objects->submerged, by_order);
    TP_SORT(frame->objects->transparent, by_order);
    tp_shadow_arrange(frame);
}

static void finish(struct tp_frame *frame)
{
    if (!frame->objects)
        return;
    free(frame->objects->opaque.items);
    free(frame->objects->submerged.items);
    free(frame->objects->transparent.items);
}

const struct tp_effect tp_core_effect = {
    .passes = TP_PASSES(&tp_shadow_pass, &tp_depth_pass, &tp_opaque_pass, &tp_sky_pass,
                        &tp_submerged_pass, &tp_transparent_pass, &tp_resolve_pass, &tp_fxaa_pass,
                        &tp_straighten_pass, &tp_post_pass, &tp_depth_output, &tp_normals_output,
                        &tp_shadow_output),
    .prepare = prepare,
    .arrange = arrange,
    .finish = finish,
};
