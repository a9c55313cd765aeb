/* A scene's material, laid over a shape or over the parts of a model. */
#include <string.h>

#include "common/color.h"
#include "renderer/assets/pattern.h"
#include "renderer/world/figure.h"

static void set_picture(struct tp_surface *surface, const struct tp_picture *picture,
                        enum tp_wrap wrap)
{
    surface->picture = picture;
    surface->uv_transform = glms_mat3_identity();
    surface->wrap[0] = surface->wrap[1] = wrap;
    surface->filter = TP_FILTER_LINEAR;
    if (!picture->opaque)
        surface->alpha_mode = TP_ALPHA_BLEND;
}

static void place_picture(struct tp_surface *surface, const struct tp_material *material)
{
    surface->uv_transform = glms_mat3_mul(tp_material_tiling(material), surface->uv_transform);
    if (material->filter == TP_FILTER_NEAREST)
        surface->filter = TP_FILTER_NEAREST;
}

static void tint(struct tp_surface *surface, struct tp_color by)
{
    struct tp_color own = surface->color;
    surface->color = (struct tp_color){own.r * by.r, own.g * by.g, own.b * by.b, own.a * by.a};
    if (by.a < 1)
        surface->alpha_mode = TP_ALPHA_BLEND;
}

static void apply_settings(struct tp_surface *surface, const struct tp_material *material)
{
    vec3s emission = tp_color_rgb(material->emission);
    if (material->emission_strength != 1)
        emission = tp_rgb_to_srgb(tp_color_light(material->emission, material->emission_strength));
    surface->emission.r += emission.r;
    surface->emission.g += emission.g;
    surface->emission.b += emission.b;
    surface->metallic = material->has_metallic ? material->metallic : surface->metallic;
    surface->roughness = material->has_roughness ? material->roughness : surface->roughness;
    surface->double_sided |= material->double_sided;
    if (surface->shading != TP_SHADING_UNLIT)
        surface->shading = material->shading;
    if (material->alpha_mode != TP_ALPHA_AUTO) {
        surface->alpha_mode = material->alpha_mode;
        surface->alpha_cutoff = material->alpha_cutoff;
    }
}

/* `ramp` is a terrain's, for when the material has no picture. */
static bool apply(struct tp_surface *surface, const struct tp_material *material,
                  const struct tp_terrain *ramp, struct tp_loader *loader, struct tp_error *error)
{
    const struct tp_picture *picture = NULL;
    if (material->pattern.enabled) {
        picture = tp_pattern_picture(loader->cache, material);
    } else if (material->texture.text) {
        picture = tp_picture_load(loader, material->texture.text, error);
        if (!picture) {
            tp_error_locate(error, "%s/texture", material->pointer);
            return false;
        }
    }
    surface->material = material;
    if (picture)
        set_picture(surface, picture, material->wrap);
    if (ramp && !picture)
        set_picture(surface, tp_ramp_picture(loader->cache, ramp), TP_WRAP_CLAMP);
    else if (surface->picture || tp_material_has_shader(material))
        place_picture(surface, material);
    /* A pattern's picture holds the material's colour already. */
    if (!material->pattern.enabled)
        tint(surface, material->color);
    apply_settings(surface, material);
    return true;
}

/* A shader may still ask for the colour and the texture that were there. */
bool tp_surface_follow(struct tp_surface *surface, const struct tp_material *material,
                       struct tp_loader *loader, struct tp_error *error)
{
    if (!tp_material_has_shader(material))
        *surface = tp_surface_plain();
    return apply(surface, material, NULL, loader, error);
}

static bool check_replaced_names(const struct tp_body *body, struct tp_error *error)
{
    if (!body->object->materials.count)
        return true;
    struct tp_strings names = {0};
    for (size_t i = 0; body->figure && i < body->figure->model->materials.count; i++)
        tp_strings_add(&names, "%s", body->figure->model->materials.items[i].name);
    TP_PUSH(names, NULL);
    bool found = true;
    for (size_t i = 0; found && i < body->object->materials.count; i++) {
        const char *wanted = body->object->materials.items[i].name;
        char *const *name = names.items;
        while (*name && strcmp(*name, wanted) != 0)
            name++;
        found = *name;
        if (!found) {
            tp_reject_name(error, "material of the model", wanted,
                           (const char *const *)names.items);
            tp_error_locate_key(error, wanted);
            tp_error_locate(error, "%s/materials", body->pointer);
        }
    }
    tp_strings_finish(&names);
    return found;
}

bool tp_surface_apply_material(struct tp_body *body, struct tp_loader *loader,
                               struct tp_error *error)
{
    const struct tp_object *object = body->object;
    bool is_terrain = object->has_shape && object->shape == TP_SHAPE_TERRAIN;
    bool applied = check_replaced_names(body, error);
    for (size_t i = 0; applied && i < body->part_count; i++) {
        struct tp_surface *surface = &body->parts[i].surface;
        const struct tp_material *replacement =
            surface->name ? TP_MAP_FIND(object->materials, surface->name) : NULL;
        applied = replacement ? tp_surface_follow(surface, replacement, loader, error)
                              : apply(surface, &object->material,
                                      is_terrain ? &object->terrain : NULL, loader, error);
    }
    return applied;
}
