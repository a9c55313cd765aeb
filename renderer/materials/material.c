#include "renderer/materials/material.h"

#include <string.h>

#include "renderer/materials/physical.h"

static const char layer_slot[] = "layers";

uint8_t tp_edge_of(enum tp_wrap wrap)
{
    static const uint8_t edges[] = {
        [TP_WRAP_REPEAT] = TP_EDGE_REPEAT,
        [TP_WRAP_CLAMP] = TP_EDGE_CLAMP,
        [TP_WRAP_MIRROR] = TP_EDGE_MIRROR,
    };
    return edges[wrap];
}

struct tp_sampling tp_sampling_of(const enum tp_wrap wrap[2], enum tp_filter filter)
{
    return (struct tp_sampling){
        .edges = {tp_edge_of(wrap[0]), tp_edge_of(wrap[1])},
        .nearest = filter == TP_FILTER_NEAREST,
        .mipmaps = true,
    };
}

static void add_picture(struct tp_draw *draw, const struct tp_surface *surface)
{
    struct tp_sampling sampling = tp_sampling_of(surface->wrap, surface->filter);
    sampling.srgb = surface->shading == TP_SHADING_PBR;
    tp_draw_picture(draw, "u_texture", surface->picture, sampling);
    tp_draw_define(draw, "SECOND_UV", surface->second_uv);
    TP_UNIFORM(draw, "u_uv_transform", surface->uv_transform);
}

void tp_draw_place(struct tp_draw *draw, struct tp_placement placement)
{
    mat3s normal_matrix = tp_normal_matrix(placement.matrix);
    draw->state.mirrored = tp_is_mirror(placement.matrix);
    TP_UNIFORM(draw, "u_normal_to_world", normal_matrix)->of_place = true;
    struct tp_input *place = TP_UNIFORM(draw, "u_to_world", *placement.matrix);
    place->of_place = true;
    place->moves = placement.moves;
    draw->place = placement.ordered ? NULL : place;
    tp_draw_define(draw, "VERTEX_COLORS", placement.vertex_colors);
}

struct tp_material_draws tp_material_draws(struct tp_arena *arena, const struct tp_part *part,
                                           struct tp_placement placement, const char *shading)
{
    static const char *const shadings[] = {
        [TP_SHADING_TOON] = "toon.glsl",
        [TP_SHADING_LAMBERT] = "lambert.glsl",
        [TP_SHADING_UNLIT] = "unlit.glsl",
        [TP_SHADING_PBR] = "pbr.glsl",
    };
    const struct tp_surface *surface = &part->surface;
    struct tp_draw shape = {arena, "object.vert", .geometry = tp_geometry_of(part->mesh)};
    shape.state.depth = TP_DEPTH_WRITE;
    shape.state.cull = surface->double_sided ? TP_CULL_NONE : TP_CULL_BACK;
    tp_draw_place(&shape, placement);
    tp_draw_include(&shape, "material", "plain.glsl");
    tp_draw_define(&shape, "DOUBLE_SIDED", surface->double_sided);
    TP_UNIFORM(&shape, "u_color", surface->color);
    if (tp_draw_define(&shape, "MASKED", surface->alpha_mode == TP_ALPHA_MASK))
        TP_UNIFORM(&shape, "u_alpha_cutoff", surface->alpha_cutoff);
    if (tp_draw_define(&shape, "TEXTURED", surface->picture))
        add_picture(&shape, surface);

    struct tp_draw color = shape;
    const struct tp_color *emission = &surface->emission;
    color.fragment = "object.frag";
    tp_draw_include(&color, "material", shading ? shading : shadings[surface->shading]);
    if (tp_draw_define(&color, "EMISSIVE", emission->r + emission->g + emission->b > 0))
        TP_UNIFORM(&color, "u_emission", *emission);
    tp_draw_maps(&color, surface, placement.matrix);
    if (surface->shading == TP_SHADING_PBR)
        tp_draw_physical(&color, surface, placement.matrix);
    bool has_alpha = surface->alpha_mode == TP_ALPHA_BLEND;
    if (tp_draw_define(&color, "BLENDED", has_alpha || tp_surface_transmits(surface))) {
        tp_draw_define(&color, "SOLID", !has_alpha);
        color.state.blend = TP_BLEND_OVER;
        color.state.depth = has_alpha ? TP_DEPTH_TEST : TP_DEPTH_WRITE;
    }
    return (struct tp_material_draws){shape, color, tp_surface_transmits(surface)};
}

void tp_draw_layer(struct tp_draw *draw, const char *name)
{
    tp_draw_include(draw, layer_slot, tp_arena_adopt(draw->arena, tp_format("%s.glsl", name)));
}

/* From the oldest input. */
static void list_calls(const struct tp_input *input, struct tp_buffer *calls)
{
    while (input && input->name != layer_slot)
        input = input->older;
    if (!input)
        return;
    list_calls(input->older, calls);
    tp_buffer_printf(calls, "%.*s_layer(x); ", (int)strcspn(input->text, "."), input->text);
}

void tp_draw_end_layers(struct tp_draw *draw)
{
    struct tp_buffer calls = {0};
    list_calls(draw->inputs, &calls);
    if (calls.size)
        tp_draw_add(draw, "APPLY_LAYERS(x)", TP_INPUT_DEFINE)->text =
            tp_arena_adopt(draw->arena, calls.data);
}
