/* What lights a scene, and what lies between it and the eye. The tables in light.c explain each
 * field. */
#pragma once

#include "common/field.h"

enum {
    TP_MAX_LIGHTS = 256, /* of a scene, its objects and their models together */
};

struct tp_sun {
    vec3s direction;
    struct tp_color color;
    float intensity;
    bool shadows;
};

struct tp_ambient {
    struct tp_color color;
    struct tp_color ground_color;
    float intensity;
};

struct tp_sky {
    bool enabled;
    struct tp_color zenith;
    struct tp_color horizon;
    float height;
};

enum tp_light_type {
    TP_LIGHT_POINT,
    TP_LIGHT_SPOT,
};

struct tp_light {
    const char *name;
    enum tp_light_type type;
    vec3s position;
    vec3s direction;
    struct tp_color color;
    float intensity;
    float range;
    float attenuation;
    float angle;
    float softness;
    bool shadows;
};

struct tp_lights {
    struct tp_light *items;
    size_t count, room;
};

struct tp_fog {
    bool enabled;
    struct tp_color color;
    float start;
    float end;
};

struct tp_environment {
    bool enabled;
    struct tp_path texture;
    float intensity;
    float rotation;
    bool visible;
};

enum tp_tonemap {
    TP_TONEMAP_NONE,
    TP_TONEMAP_NEUTRAL,
    TP_TONEMAP_ACES,
};

extern const struct tp_table tp_sun_table;
extern const struct tp_table tp_ambient_table;
extern const struct tp_table tp_sky_table;
extern const struct tp_table tp_light_table;
extern const struct tp_table tp_fog_table;
extern const struct tp_table tp_environment_table;
