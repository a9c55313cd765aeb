/* The things in a scene: shapes, models and groups. The tables in object.c explain each field. */
#pragma once

#include "renderer/scene/extension.h"
#include "renderer/scene/light.h"
#include "renderer/scene/track.h"

enum {
    TP_MAX_OBJECTS = 50000
};

enum tp_shape {
    TP_SHAPE_BOX,
    TP_SHAPE_SPHERE,
    TP_SHAPE_PLANE,
    TP_SHAPE_CYLINDER,
    TP_SHAPE_CONE,
    TP_SHAPE_CAPSULE,
    TP_SHAPE_TORUS,
    TP_SHAPE_ROCK,
    TP_SHAPE_TERRAIN,
};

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

struct tp_material {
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

enum tp_terrain_kind {
    TP_TERRAIN_ISLAND,
    TP_TERRAIN_BASIN,
};

struct tp_terrain_band {
    float height;
    struct tp_color color;
    float blend;
};

struct tp_terrain {
    enum tp_terrain_kind kind;
    float radius;
    float roughness;
    int resolution;
    TP_ARRAY(struct tp_terrain_band) colors;
};

struct tp_bob {
    bool enabled;
    float height;
    float tilt;
    double period;
};

struct tp_objects {
    struct tp_object *items;
    size_t count, room;
};

struct tp_object {
    const char *name;
    enum tp_shape shape;
    bool has_shape; /* false for a model, and for a group with no body of its own */
    struct tp_path model;
    struct tp_objects children;
    bool has_children;
    vec3s position;
    vec3s rotation;
    vec3s scale;
    struct tp_track track;
    struct tp_lights lights;
    struct tp_bob bob;
    struct tp_material material;
    bool visible;
    bool cast_shadow;
    int seed;
    bool has_seed;
    int segments;
    float taper;
    float thickness;
    struct tp_terrain terrain;
    _Alignas(double) char extensions[TP_OBJECT_EXTENSION_BYTES];
};

extern const struct tp_table tp_object_table;
