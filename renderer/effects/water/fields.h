/* A body of water. The tables in fields.c explain each field. */
#pragma once

#include "renderer/scene/extension.h"

enum {
    TP_MAX_WATERS = 16
};

enum tp_depth_mode {
    TP_DEPTH_WORLD,
    TP_DEPTH_VIEW,
};

enum tp_ripple_field {
    TP_RIPPLES_DISTANCE,
    TP_RIPPLES_BLUR,
};

struct tp_water_noise {
    bool has_scale, has_distortion_scale;
    vec2s scale;
    vec2s scroll;
    float distortion;
    float distortion_scale;
    float cutoff;
    float softness;
    struct tp_path texture;
    struct tp_path distortion_texture;
};

struct tp_foam {
    bool enabled;
    bool has_width, has_min_reach, has_max_reach;
    struct tp_color color;
    float width;
    float min_reach;
    float max_reach;
};

struct tp_spray {
    bool enabled;
    struct tp_color color;
};

struct tp_wake {
    bool enabled;
    struct tp_color color;
    float duration;
    float spread;
    float full_speed;
    float churn;
};

struct tp_ripples {
    bool enabled;
    bool has_reach, has_outline, has_noise_scale;
    enum tp_ripple_field field;
    struct tp_color color;
    float reach;
    float rings;
    float speed;
    float threshold;
    float outline;
    float breakup;
    float wobble;
    float open_water;
    float noise_scale;
    vec2s noise_scroll;
    struct tp_path texture;
    struct tp_wake wake;
};

struct tp_far {
    bool enabled;
    struct tp_color color;
    float start;
    float end;
    float horizon;
};

struct tp_waves {
    bool enabled;
    float height;
    float length;
    float direction;
    float period;
    float shading;
    float glint;
};

struct tp_refraction {
    bool enabled;
    float strength;
    float scale;
    float speed;
};

struct tp_reflection {
    bool enabled;
    float strength;
    float distortion;
    float scale;
};

struct tp_caustics {
    bool enabled;
    struct tp_color color;
    float scale;
    float speed;
    float depth;
    struct tp_path texture;
};

struct tp_splashes {
    bool enabled;
    bool has_speed;
    struct tp_color color;
    float duration;
    float speed;
};

struct tp_underwater {
    bool enabled;
    float sight;
};

struct tp_wash {
    bool enabled;
    float duration;
};

struct tp_water {
    const char *name;
    vec3s position;
    vec2s size;
    float scale;
    bool has_scale;
    enum tp_depth_mode depth_mode;
    float max_depth;
    float depth_blur;
    struct tp_color shallow_color;
    struct tp_color deep_color;
    float visibility;
    float shadow;
    struct tp_water_noise noise;
    struct tp_foam foam;
    struct tp_spray spray;
    struct tp_ripples ripples;
    struct tp_far far;
    struct tp_waves waves;
    struct tp_refraction refraction;
    struct tp_reflection reflection;
    struct tp_caustics caustics;
    struct tp_splashes splashes;
    struct tp_underwater underwater;
    struct tp_wash wash;
};

/* What a scene gains. */
struct tp_waters {
    TP_ARRAY(struct tp_water) water;
};

extern struct tp_effect_fields tp_water_fields;

/* Multiplies the lengths of foam, spray and ripples that the scene left at their defaults. */
void tp_water_scale_defaults(struct tp_water *water, float scale);
