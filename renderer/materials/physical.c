#include "renderer/materials/physical.h"

#include "common/color.h"

static const float darkest_attenuation = 1e-4F;

/* clang-format off */
#define INPUTS(KIND, kind) [TP_MAP_##KIND] = {#KIND "_MAP", "u_" #kind "_map", "u_" #kind "_place"}
/* clang-format on */

static const struct {
    const char *define;
    const char *sampler;
    const char *place;
} map_inputs[TP_MAP_KINDS] = {
    INPUTS(EMISSION, emission),
    INPUTS(NORMAL, normal),
    INPUTS(METAL_ROUGH, metal_rough),
    INPUTS(OCCLUSION, occlusion),
    INPUTS(SPECULAR_GLOSS, specular_gloss),
    INPUTS(SPECULAR, specular),
    INPUTS(SPECULAR_COLOR, specular_color),
    INPUTS(TRANSMISSION, transmission),
    INPUTS(THICKNESS, thickness),
    INPUTS(CLEARCOAT, clearcoat),
    INPUTS(CLEARCOAT_ROUGHNESS, clearcoat_roughness),
    INPUTS(CLEARCOAT_NORMAL, clearcoat_normal),
    INPUTS(SHEEN_COLOR, sheen_color),
    INPUTS(SHEEN_ROUGHNESS, sheen_roughness),
};

void tp_draw_maps(struct tp_draw *draw, const struct tp_surface *surface, const mat4s *matrix)
{
    if (!tp_draw_define(draw, "MAPPED", surface->maps))
        return;
    mat3s tiling = surface->material ? tp_material_tiling(surface->material) : glms_mat3_identity();
    for (enum tp_map_kind kind = 0; kind < TP_MAP_KINDS; kind++) {
        const struct tp_map *map = tp_surface_map(surface, kind);
        if (!map)
            continue;
        mat3s place = glms_mat3_mul(tiling, map->uv_transform);
        place.m22 = map->second_uv;
        tp_draw_define(draw, map_inputs[kind].define, true);
        struct tp_sampling sampling = tp_sampling_of(map->wrap, map->filter);
        sampling.srgb = surface->shading == TP_SHADING_PBR && kind == TP_MAP_EMISSION;
        tp_draw_picture(draw, map_inputs[kind].sampler, map->picture, sampling);
        TP_UNIFORM(draw, map_inputs[kind].place, place);
    }
    TP_UNIFORM(draw, "u_mapped_emission", surface->mapped_emission);
    if (tp_draw_define(draw, "TANGENTS", tp_surface_needs_tangents(surface)))
        TP_FLOATS(draw, "u_handedness", tp_is_mirror(matrix) ? -1.0F : 1.0F);
}

static void add_transmission(struct tp_draw *draw, const struct tp_physical *physical, float scale)
{
    vec3s absorption = glms_vec3_zero();
    for (int i = 0; physical->attenuation_distance > 0 && i < 3; i++) {
        absorption.raw[i] =
            -log2f(glm_clamp(physical->attenuation_color.raw[i], darkest_attenuation, 1)) /
            physical->attenuation_distance;
    }
    /* Scaling a model in a scene keeps its tint. */
    absorption = glms_vec3_divs(absorption, fmaxf(scale, FLT_EPSILON));
    TP_UNIFORM(draw, "u_absorption", absorption);
    TP_FLOATS(draw, "u_transmission", physical->transmission, physical->thickness * scale,
              1 / fmaxf(physical->ior, 1));
}

static void add_linear(struct tp_draw *draw, const char *name, struct tp_color color)
{
    vec4s linear = glms_vec4(tp_color_light(color, 1), color.a);
    TP_UNIFORM(draw, name, linear);
}

void tp_draw_physical(struct tp_draw *draw, const struct tp_surface *surface, const mat4s *matrix)
{
    const struct tp_physical *physical = &surface->physical;
    float root = (fmaxf(physical->ior, 0) - 1) / (fmaxf(physical->ior, 0) + 1);
    vec3s reflectance =
        glms_vec3_scale(physical->specular_color, physical->specular_gloss ? 1 : root * root);
    tp_draw_define(draw, "LINEAR_COLORS", true);
    add_linear(draw, "u_color", surface->color);
    add_linear(draw, "u_emission", surface->emission);
    add_linear(draw, "u_mapped_emission", surface->mapped_emission);
    TP_FLOATS(draw, "u_finish", surface->metallic, surface->roughness, physical->normal_scale,
              physical->occlusion);
    TP_FLOATS(draw, "u_specular", reflectance.r, reflectance.g, reflectance.b, physical->specular);
    if (tp_draw_define(draw, "CLEARCOAT", physical->clearcoat > 0)) {
        TP_FLOATS(draw, "u_clearcoat", physical->clearcoat, physical->clearcoat_roughness,
                  physical->clearcoat_normal_scale);
    }
    vec3s sheen = physical->sheen_color;
    if (tp_draw_define(draw, "SHEEN", glms_vec3_max(sheen) > 0))
        TP_FLOATS(draw, "u_sheen", sheen.r, sheen.g, sheen.b, physical->sheen_roughness);
    if (tp_draw_define(draw, "TRANSMISSION", tp_surface_transmits(surface)))
        add_transmission(draw, physical, tp_mean_scale(matrix));
}
