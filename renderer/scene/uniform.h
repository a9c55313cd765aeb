/* What a scene sets a shader's uniforms to. The tables in uniform.c explain each field. */
#pragma once

#include "renderer/scene/track.h"

enum {
    TP_MAX_UNIFORMS = 1024
};

enum tp_noise_kind {
    TP_NOISE_SMOOTH,
    TP_NOISE_CELLS,
};

struct tp_noise_recipe {
    bool enabled;
    enum tp_noise_kind kind;
    int seed;
    int cells;
    int octaves;
    int size;
    float bump;
};

struct tp_gradient_stop {
    struct tp_color color;
    float at;
    bool has_at;
};

struct tp_gradient {
    struct tp_gradient_stop *items;
    size_t count, room;
};

struct tp_value_keyframe {
    double time;
    struct tp_value value;
};

enum tp_surface_property {
    TP_SURFACE_COLOR,
    TP_SURFACE_TEXTURE,
};

struct tp_uniform {
    const char *name;
    struct tp_value value;
    int slices[2];
    TP_ARRAY(struct tp_value_keyframe) keyframes;
    struct tp_track track; /* only its easing and its loop */
    struct tp_noise_recipe noise;
    struct tp_gradient gradient;
    enum tp_surface_property from;
    bool has_from;
};

struct tp_uniforms {
    struct tp_uniform *items;
    size_t count, room;
};

extern const struct tp_table tp_uniform_table;
