/* A mesh and how it looks. */
#pragma once

#include "renderer/assets/mesh.h"
#include "renderer/assets/picture.h"
#include "renderer/scene/object.h"

enum {
    TP_MAX_WORLD_BYTES = 1 << 30 /* of a scene's meshes and decoded pictures, each counted once */
};

/* How a mesh looks, once the scene's material and the model's own are combined. */
struct tp_surface {
    const char *name;                   /* of the model's own material, or NULL */
    const struct tp_material *material; /* the scene's, once that is applied */
    struct tp_color color;
    struct tp_color emission;
    enum tp_shading shading;
    float metallic;
    float roughness;
    const struct tp_picture *picture; /* or NULL */
    mat3s uv_transform;
    enum tp_wrap wrap[2];
    enum tp_filter filter;
    enum tp_alpha_mode alpha_mode; /* never TP_ALPHA_AUTO */
    float alpha_cutoff;
    bool double_sided;
};

/* The mesh is in its body's space: a model's own hierarchy is baked in. */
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
        .uv_transform = glms_mat3_identity(),
        .alpha_mode = TP_ALPHA_OPAQUE,
    };
}
