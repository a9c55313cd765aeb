/* How a scene says that things look. The tables in material.c explain each field. */
#pragma once

#include "renderer/scene/uniform.h"

enum tp_shading {
    TP_SHADING_TOON,
    TP_SHADING_LAMBERT,
    TP_SHADING_UNLIT,
    TP_SHADING_PBR,
};

enum tp_alpha_mode {
    TP_ALPHA_AUTO,
    TP_ALPHA_OPAQUE,
    TP_ALPHA_MASK,
    TP_ALPHA_BLEND,
};

enum tp_wrap {
    TP_WRAP_REPEAT,
    TP_WRAP_CLAMP,
    TP_WRAP_MIRROR,
};

enum tp_filter {
    TP_FILTER_LINEAR,
    TP_FILTER_NEAREST,
};

enum tp_pattern_kind {
    TP_PATTERN_CHECKER,
    TP_PATTERN_STRIPES,
    TP_PATTERN_BANDS,
    TP_PATTERN_TILES,
    TP_PATTERN_BRICKS,
};

struct tp_pattern {
    bool enabled;
    enum tp_pattern_kind kind;
    struct tp_color color;
};

enum {
    TP_MAX_MATERIALS = 4096,    /* that have names */
    TP_MAX_MATERIAL_PASSES = 8, /* a material and those that `next` leads to */
};

struct tp_material {
    const char *name;       /* its key, if it stands in a map */
    const char *stands_for; /* the scene's material of this name, until it is resolved */
    /* Where it is defined, once it is resolved; NULL if it names no file and has no shader. Every
     * use of one material has the same address here. */
    const char *pointer;
    struct tp_path shader;
    const char *source;
    struct tp_uniforms uniforms;
    float margin;
    bool has_margin;
    struct tp_material *next;
    struct tp_color color;
    enum tp_shading shading;
    struct tp_color emission;
    float emission_strength;
    float metallic;
    bool has_metallic;
    float roughness;
    bool has_roughness;
    struct tp_path texture;
    struct tp_pattern pattern;
    vec2s repeat;
    vec2s offset;
    enum tp_wrap wrap;
    enum tp_filter filter;
    enum tp_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
};

struct tp_materials {
    struct tp_material *items;
    size_t count, room;
};

extern const struct tp_table tp_material_table;

static inline bool tp_material_has_shader(const struct tp_material *material)
{
    return material->shader.text || material->source;
}

/* What its `repeat` and `offset` do to UVs. */
static inline mat3s tp_material_tiling(const struct tp_material *material)
{
    return (mat3s){{{material->repeat.x, 0, 0},
                    {0, material->repeat.y, 0},
                    {material->offset.x, material->offset.y, 1}}};
}

struct tp_scene;

/* Puts the scene's own materials in place of their names, and gives each its `pointer`. */
bool tp_materials_resolve(struct tp_parser *parser, struct tp_scene *scene, struct tp_error *error);
struct tp_scene_targets;
/* The same for the views among a scene's targets, or an effect's. */
bool tp_view_materials_resolve(struct tp_parser *parser, const struct tp_scene *scene,
                               const struct tp_scene_targets *targets, struct tp_error *error);
