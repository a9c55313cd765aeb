/* The things in a scene: shapes, models and groups. The tables in object.c explain each field. */
#pragma once

#include "renderer/scene/animation.h"
#include "renderer/scene/extension.h"
#include "renderer/scene/light.h"
#include "renderer/scene/material.h"

enum {
    TP_MAX_OBJECTS = 50000,
    TP_MAX_PATTERNS = 1000, /* in a list of names */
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

struct tp_floating {
    bool enabled;
    float tilt;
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
    struct tp_playback animation;
    struct tp_names hide;
    const char *variant;
    const char *scene;
    bool model_lights;
    bool has_model_lights;
    struct tp_names known_missing;
    struct tp_objects children;
    bool has_children;
    vec3s position;
    vec3s rotation;
    vec3s scale;
    struct tp_track track;
    struct tp_lights lights;
    struct tp_bob bob;
    struct tp_floating floating;
    bool dry;
    bool has_dry;
    struct tp_material material;
    struct tp_materials materials;
    struct tp_uniforms uniforms;
    bool visible;
    bool cast_shadow;
    int seed;
    bool has_seed;
    int segments;
    int cells;
    float taper;
    float thickness;
    struct tp_terrain terrain;
    _Alignas(double) char extensions[TP_OBJECT_EXTENSION_BYTES];
};

extern const struct tp_table tp_object_table;

static inline bool tp_object_uses_model_lights(const struct tp_object *object)
{
    return object->has_model_lights ? object->model_lights
                                    : object->material.shading == TP_SHADING_PBR;
}
