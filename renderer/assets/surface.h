/* A mesh and how it looks. */
#pragma once

#include "renderer/assets/mesh.h"
#include "renderer/assets/picture.h"
#include "renderer/scene/object.h"

enum {
    TP_MAX_WORLD_BYTES = 1 << 30 /* of a scene's meshes and decoded pictures, each counted once */
};

/* As glTF defines them. All from TP_MAP_NORMAL on are for `pbr` alone. */
enum tp_map_kind {
    TP_MAP_COLOR,
    TP_MAP_EMISSION,
    TP_MAP_NORMAL,
    TP_MAP_METAL_ROUGH,
    TP_MAP_OCCLUSION,
    TP_MAP_SPECULAR_GLOSS,
    TP_MAP_SPECULAR,
    TP_MAP_SPECULAR_COLOR,
    TP_MAP_TRANSMISSION,
    TP_MAP_THICKNESS,
    TP_MAP_CLEARCOAT,
    TP_MAP_CLEARCOAT_ROUGHNESS,
    TP_MAP_CLEARCOAT_NORMAL,
    TP_MAP_SHEEN_COLOR,
    TP_MAP_SHEEN_ROUGHNESS,
    TP_MAP_KINDS,
};

extern const char *const tp_map_names[TP_MAP_KINDS];

struct tp_map {
    const struct tp_picture *picture; /* or NULL */
    mat3s uv_transform;
    enum tp_wrap wrap[2];
    enum tp_filter filter;
    bool second_uv;
};

/* What glTF's materials have beyond metal and roughness. Colours are in linear light. */
struct tp_physical {
    float normal_scale;
    float occlusion; /* the strength of its map */
    float ior;
    bool specular_gloss; /* `specular_color` is the reflectance itself, and nothing is metal */
    float specular;
    vec3s specular_color;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    vec3s sheen_color;
    float sheen_roughness;
    float transmission;
    float thickness;            /* 0 for a thin wall */
    vec3s attenuation_color;    /* what is left of white light... */
    float attenuation_distance; /* ...after this far inside; 0 if none is lost */
};

/* How a mesh looks, once the scene's material and the model's own are combined. */
struct tp_surface {
    const char *name;                   /* of the model's own material, or NULL */
    const struct tp_material *material; /* the scene's, once that is applied */
    struct tp_color color;
    struct tp_color emission;
    struct tp_color mapped_emission; /* which its map scales */
    enum tp_shading shading;
    float metallic;
    float roughness;
    struct tp_physical physical;
    const struct tp_map *maps; /* one of each kind, with no picture for the colour; or NULL */
    const struct tp_picture *picture; /* or NULL */
    mat3s uv_transform;
    enum tp_wrap wrap[2];
    enum tp_filter filter;
    bool second_uv;
    enum tp_alpha_mode alpha_mode; /* never TP_ALPHA_AUTO */
    float alpha_cutoff;
    bool double_sided;
};

/* NULL unless the surface has a picture of that kind, which is not the colour. */
static inline const struct tp_map *tp_surface_map(const struct tp_surface *surface,
                                                  enum tp_map_kind kind)
{
    return surface->maps && surface->maps[kind].picture ? &surface->maps[kind] : NULL;
}

/* The mesh is in its body's space: a model's own hierarchy and pose are baked in. */
struct tp_part {
    const struct tp_mesh *mesh;
    struct tp_surface surface;
};

/* White, opaque and untextured. */
static inline struct tp_surface tp_surface_plain(void)
{
    return (struct tp_surface){
        .color = {1, 1, 1, 1},
        .emission = {0, 0, 0, 1},
        .roughness = 0.5F,
        .physical = {.normal_scale = 1, .ior = 1.5F, .specular = 1, .specular_color = {{1, 1, 1}}},
        .uv_transform = glms_mat3_identity(),
        .alpha_mode = TP_ALPHA_OPAQUE,
    };
}
