#include "renderer/materials/spatial.h"

#include "renderer/assets/derived.h"

enum {
    MOST_WARNINGS = 100 /* since each of many objects may have a material of its own */
};

/* Whether a uniform of the material takes that property of the surface. */
static bool takes(const struct tp_material *material, enum tp_surface_property property)
{
    TP_EACH (uniform, material->uniforms) {
        if (uniform->has_from && uniform->from == property)
            return true;
    }
    return false;
}

static void warn_of_idle_fields(struct tp_loader *loader, const struct tp_material *material)
{
    const struct tp_color *color = &material->color;
    const struct tp_color *emission = &material->emission;
    const struct {
        const char *name;
        bool is_idle;
    } fields[] = {
        {"color", color->r + color->g + color->b + color->a < 4 && !material->pattern.enabled &&
                      !takes(material, TP_SURFACE_COLOR)},
        {"texture", material->texture.text && !takes(material, TP_SURFACE_TEXTURE)},
        {"pattern", material->pattern.enabled && !takes(material, TP_SURFACE_TEXTURE)},
        {"shading", material->shading != TP_SHADING_TOON},
        {"emission", emission->r + emission->g + emission->b > 0},
        {"metallic", material->has_metallic},
        {"roughness", material->has_roughness},
        {"alpha_mode", material->alpha_mode != TP_ALPHA_AUTO},
        {"double_sided", material->double_sided},
    };
    for (size_t i = 0; i < TP_COUNT(fields); i++) {
        if (fields[i].is_idle && loader->warnings.count < MOST_WARNINGS)
            tp_strings_add(&loader->warnings,
                           "%s/%s has no effect: a shader takes only its uniforms, which may be "
                           "`from` the colour or the texture",
                           material->pointer, fields[i].name);
    }
}

struct tp_spatial *tp_spatial_create(struct tp_code_context *context,
                                     const struct tp_material *material, struct tp_error *error)
{
    const struct tp_scene_shader *shader =
        tp_code_load(context,
                     &(struct tp_code_spec){TP_LANGUAGE_SPATIAL, material->source,
                                            material->shader.text, "source", material->pointer},
                     error);
    if (!shader)
        return NULL;
    const struct tp_traits *traits = &shader->translation->traits;
    struct tp_draw draw = {context->arena, "object.vert",
                           .state = {.depth = TP_DEPTH_WRITE, traits->cull}};
    if (!tp_draw_uniforms(&draw, context, shader, &material->uniforms, error))
        return NULL;
    warn_of_idle_fields(context->loader, material);
    tp_draw_include(&draw, "material", "spatial.glsl");
    tp_draw_add(&draw, "features", TP_INPUT_CODE)->code = &shader->features;
    tp_draw_add(&draw, "guest", TP_INPUT_CODE)->code = &shader->code;
    tp_draw_define(&draw, "DOUBLE_SIDED", traits->cull != TP_CULL_BACK);
    TP_FLOATS(&draw, TP_NAME_PREFIX "TIME", (float)context->time)->moves = true;

    struct tp_spatial *spatial = tp_arena_alloc(context->arena, 1, sizeof(*spatial));
    *spatial = (struct tp_spatial){material, shader, traits, draw};
    return spatial;
}

static void blend(struct tp_draw *draw, enum tp_mixing mixing)
{
    static const enum tp_blend blends[] = {
        [TP_MIXING_MIX] = TP_BLEND_OVER,           [TP_MIXING_ADD] = TP_BLEND_ADD,
        [TP_MIXING_SUBTRACT] = TP_BLEND_SUBTRACT,  [TP_MIXING_MULTIPLY] = TP_BLEND_MULTIPLY,
        [TP_MIXING_PREMULTIPLIED] = TP_BLEND_OVER,
    };
    draw->state.blend = blends[mixing];
    if (mixing == TP_MIXING_SUBTRACT || mixing == TP_MIXING_MULTIPLY)
        draw->state.masked = TP_ALPHA;
    tp_draw_define(draw, "BLENDED", mixing != TP_MIXING_MULTIPLY);
    tp_draw_define(draw, "PREMULTIPLIED", mixing == TP_MIXING_PREMULTIPLIED);
}

bool tp_spatial_draws(const struct tp_spatial *spatial, struct tp_code_context *context,
                      const struct tp_mesh *mesh, const struct tp_wearer *wearer,
                      struct tp_placement placement, struct tp_material_draws *draws,
                      struct tp_error *error)
{
    const struct tp_traits *traits = spatial->traits;
    struct tp_draw shape = spatial->draw;
    if (!tp_draw_wearer_uniforms(&shape, context, spatial->shader, &spatial->material->uniforms,
                                 wearer, error))
        return false;
    shape.geometry =
        tp_geometry_of(traits->wireframe ? tp_mesh_edges(context->loader->cache, mesh) : mesh);
    if (traits->points)
        shape.geometry.primitive = TP_PRIMITIVE_POINTS;
    tp_draw_place(&shape, placement);
    TP_UNIFORM(&shape, "u_uv_transform", wearer->surface->uv_transform);

    struct tp_draw color = shape;
    color.fragment = "object.frag";
    color.state.depth = traits->depth;
    tp_draw_include(&color, "material", "spatial-light.glsl");
    tp_draw_define(&color, "NO_FOG", traits->has_own_fog);
    if (traits->blended)
        blend(&color, traits->mixing);
    tp_draw_define(&shape, "CUTS_FAINT", traits->blended && !traits->screen_hints);
    *draws = (struct tp_material_draws){shape, color};
    return true;
}

struct tp_material_draws tp_spatial_split(struct tp_material_draws *draws)
{
    struct tp_material_draws opaque = *draws;
    opaque.color.state.blend = TP_BLEND_NONE;
    opaque.color.state.depth = TP_DEPTH_WRITE;
    tp_draw_define(&opaque.shape, "OPAQUE_PART", true);
    tp_draw_define(&opaque.color, "OPAQUE_PART", true);
    tp_draw_define(&draws->color, "BLENDED_PART", true);
    return opaque;
}

/* Godot's clip space has Y down, and depth from 1 at the near plane to 0 at the far one. */
void tp_draw_spaces(struct tp_draw *draw, const struct tp_view *view, const int size[2])
{
    static const mat4s to_godot = {
        {{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -0.5F, 0}, {0, 0, 0.5F, 1}}};
    mat4s from_view = glms_mat4_inv(view->to_view);
    mat4s projection = glms_mat4_mul(to_godot, view->projection);
    mat4s unprojection = glms_mat4_inv(projection);
    TP_UNIFORM(draw, "u_to_view", view->to_view);
    TP_UNIFORM(draw, "u_from_view", from_view);
    TP_UNIFORM(draw, "u_projection", projection);
    TP_UNIFORM(draw, "u_unprojection", unprojection);
    TP_FLOATS(draw, "u_viewport", (float)size[0], (float)size[1]);
    TP_FLOATS(draw, "u_window", 1, -1, 0, (float)size[1]);
    TP_FLOATS(draw, "u_zoom", 0, 0, 1);
}
