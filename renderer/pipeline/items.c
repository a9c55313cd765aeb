/* The bodies' parts with their materials, as the frame's items. */
#include <search.h>
#include <string.h>

#include "renderer/assets/derived.h"
#include "renderer/materials/physical.h"
#include "renderer/pipeline/passes.h"

/* Of a body's size: how far a shader is taken to move its vertices, unless its material says. */
static const float default_margin = 0.5F;

struct dresser {
    struct tp_frame *frame;
    void *spatials; /* a search tree, so that a material is prepared once for all that wear it */
    struct tp_error *error;
    struct tp_items *items;
};

static int by_material(const void *a, const void *b)
{
    return TP_ORDER((uintptr_t)((const struct tp_spatial *)a)->material->pointer,
                    (uintptr_t)((const struct tp_spatial *)b)->material->pointer);
}

static const struct tp_spatial *spatial_of(struct dresser *dresser,
                                           const struct tp_material *material)
{
    struct tp_spatial **known =
        tfind(&(struct tp_spatial){material}, &dresser->spatials, by_material);
    if (known)
        return *known;
    struct tp_spatial *spatial = tp_spatial_create(&dresser->frame->code, material, dresser->error);
    if (spatial)
        tsearch(spatial, &dresser->spatials, by_material);
    return spatial;
}

/* Gives the body and its part what their shaders need. Lists the instance uniforms of those. */
static bool provide(struct dresser *dresser, struct tp_body *body, struct tp_part *part,
                    struct tp_strings *instance_names)
{
    bool needs_tangents = tp_surface_needs_tangents(&part->surface);
    for (const struct tp_material *material = part->surface.material; material;
         material = material->next) {
        if (!tp_material_has_shader(material))
            continue;
        const struct tp_spatial *spatial = spatial_of(dresser, material);
        if (!spatial)
            return false;
        const struct tp_traits *traits = spatial->traits;
        float size = glms_vec3_max(glms_vec3_sub(body->bounds.max, body->bounds.min));
        if (traits->displaces)
            body->margin = fmaxf(body->margin,
                                 material->has_margin ? material->margin : default_margin * size);
        dresser->frame->extras.needs_room |=
            traits->displaces || traits->screen_hints & TP_HINT_DEPTH;
        needs_tangents |= traits->needs_tangents;
        TP_EACH (parameter, spatial->shader->translation->parameters) {
            if (parameter->scope == TP_SCOPE_INSTANCE && body->object->uniforms.count)
                tp_strings_add(instance_names, "%s", parameter->name);
        }
    }
    if (needs_tangents)
        part->mesh = tp_mesh_with_tangents(dresser->frame->loader->cache, part->mesh);
    return true;
}

static bool check_instance_names(const struct tp_body *body, struct tp_strings *known,
                                 struct tp_error *error)
{
    TP_EACH (uniform, body->object->uniforms) {
        bool found = false;
        TP_EACH (name, *known)
            found |= strcmp(*name, uniform->name) == 0;
        if (found)
            continue;
        TP_PUSH(*known, NULL);
        tp_reject_name(error, "instance uniform", uniform->name, (const char *const *)known->items);
        tp_error_locate_key(error, uniform->name);
        tp_error_locate(error, "%s/uniforms", body->pointer);
        return false;
    }
    return true;
}

static bool add_spatial(struct dresser *dresser, struct tp_item item, const struct tp_part *look,
                        struct tp_placement placement)
{
    struct tp_frame *frame = dresser->frame;
    const struct tp_spatial *spatial = spatial_of(dresser, look->surface.material);
    const struct tp_traits *traits = spatial->traits;
    struct tp_wearer wearer = {&look->surface, &item.body->object->uniforms, item.body->pointer};
    if (!tp_spatial_draws(spatial, &frame->code, look->mesh, &wearer, placement, &item.draws,
                          dresser->error))
        return false;
    item.spatial = spatial;
    if (traits->has_prepass) {
        struct tp_item opaque = item;
        opaque.draws = tp_spatial_split(&item.draws);
        opaque.casts_shadow = false;
        TP_PUSH(*dresser->items, opaque);
    }
    item.casts_shadow &= !traits->blended || traits->has_prepass;
    TP_PUSH(*dresser->items, item);
    return true;
}

/* An item for its material, and one for each that `next` leads to. */
static bool add_part(struct dresser *dresser, const struct tp_body *body,
                     const struct tp_part *part)
{
    struct tp_frame *frame = dresser->frame;
    struct tp_placement placement = {&body->matrix, body->moves, body->object->model.text,
                                     part->surface.material->next};
    struct tp_item item = {.part = part,
                           body,
                           .pointer = body->pointer,
                           tp_box_transform(&part->mesh->bounds, &body->matrix),
                           tp_casts_shadow(frame, body)};
    tp_box_grow(&item.bounds, body->margin);
    size_t first = dresser->items->count;
    for (const struct tp_material *material = part->surface.material; material;
         material = material->next) {
        struct tp_part look = *part;
        if (material != part->surface.material &&
            !tp_surface_follow(&look.surface, material, frame->loader, dresser->error))
            return false;
        if (!tp_material_has_shader(material)) {
            struct tp_item plain = item;
            plain.draws = tp_material_draws(&frame->arena, &look, placement, NULL);
            if (look.surface.shading == TP_SHADING_PBR && frame->tier->api == TP_API_GLES2 &&
                (look.surface.picture || tp_surface_map(&look.surface, TP_MAP_EMISSION)))
                tp_strings_add(&frame->lowered,
                               "pbr: colours are filtered in sRGB, not linear light");
            plain.casts_shadow &= look.surface.alpha_mode != TP_ALPHA_BLEND;
            TP_PUSH(*dresser->items, plain);
        } else if (!add_spatial(dresser, item, &look, placement)) {
            return false;
        }
    }
    for (size_t i = first; i < dresser->items->count; i++) {
        struct tp_material_draws *draws = &dresser->items->items[i].draws;
        draws->shape.subject = draws->color.subject = (struct tp_subject){body, part};
    }
    return true;
}

static bool add_body(struct dresser *dresser, struct tp_body *body)
{
    struct tp_strings instance_names = {0};
    bool added = true;
    for (size_t i = 0; added && i < body->part_count; i++)
        added = provide(dresser, body, &body->parts[i], &instance_names);
    added = added && check_instance_names(body, &instance_names, dresser->error);
    for (size_t i = 0; added && i < body->part_count; i++)
        added = add_part(dresser, body, &body->parts[i]);
    tp_strings_finish(&instance_names);
    return added;
}

bool tp_add_items(struct tp_frame *frame, struct tp_error *error)
{
    struct dresser dresser = {frame, .error = error, &frame->items};
    TP_EXPECT(frame->items, frame->world.bodies.count);
    bool added = true;
    for (size_t i = 0; added && i < frame->world.bodies.count; i++)
        added = add_body(&dresser, &frame->world.bodies.items[i]);
    tp_tree_forget(dresser.spatials);
    return added;
}

bool tp_add_items_as(struct tp_frame *frame, const struct tp_scene_view *view,
                     struct tp_items *items, struct tp_error *error)
{
    struct dresser dresser = {frame, .error = error, items};
    struct tp_strings instance_names = {0};
    bool added = true;
    TP_EACH (body, frame->world.bodies) {
        for (size_t i = 0; added && i < body->part_count && tp_view_shows(view, body); i++) {
            struct tp_part *part = tp_arena_alloc(&frame->arena, 1, sizeof(*part));
            *part = body->parts[i];
            added = tp_surface_follow(&part->surface, view->material, frame->loader, error) &&
                    provide(&dresser, body, part, &instance_names) &&
                    add_part(&dresser, body, part);
        }
    }
    tp_strings_finish(&instance_names);
    tp_tree_forget(dresser.spatials);
    return added;
}

void tp_aim_items(struct tp_items *items, const struct tp_view *view)
{
    mat4s from_view = glms_mat4_inv(view->to_view);
    TP_EACH (item, *items) {
        if (!item->spatial || !item->spatial->traits->needs_main_camera)
            continue;
        /* It counts as moving, or each step of an orbit would keep a shadow map. */
        TP_UNIFORM(&item->draws.shape, "u_from_main_view", from_view)->moves = true;
        TP_UNIFORM(&item->draws.color, "u_from_main_view", from_view);
    }
}

bool tp_item_may_show(const struct tp_item *item, const struct tp_frustum *frustum)
{
    return (item->spatial && item->spatial->traits->displaces) ||
           tp_frustum_meets(frustum, &item->bounds);
}
