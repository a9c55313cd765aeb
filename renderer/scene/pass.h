/* A scene's own passes: targets, views, post passes and the files that pack several. The tables in
 * pass.c explain each field. */
#pragma once

#include "renderer/scene/camera.h"
#include "renderer/scene/material.h"
#include "renderer/scene/tier.h"

enum {
    TP_MAX_POSTS = 64,
    TP_MAX_TARGETS = 64,
    TP_CHANNELS = 4,
};

/* A `mainImage` shader, with what it is given. */
struct tp_image_shader {
    const char *source;
    struct tp_path file;
    struct tp_names channels;
    bool has_channels;
    struct tp_numbers tables;
    struct tp_uniforms uniforms;
};

struct tp_plane {
    bool enabled;
    vec3s position;
    vec3s normal;
};

struct tp_scene_view {
    bool enabled;
    struct tp_camera *camera; /* NULL for the frame's */
    struct tp_names objects;
    bool has_objects;
    struct tp_material *material;
    struct tp_color background;
    bool has_background;
    struct tp_plane clip;
    struct tp_plane mirror;
};

struct tp_scene_target {
    const char *name;
    int size[2]; /* or zeros */
    float scale;
    bool has_scale;
    enum tp_target_depth format;
    enum tp_filter filter;
    enum tp_wrap wrap;
    bool mipmaps;
    struct tp_scene_view view;
    struct tp_image_shader shader;
};

struct tp_scene_targets {
    struct tp_scene_target *items;
    size_t count, room;
};

struct tp_post {
    const char *name;
    struct tp_path effect;
    struct tp_image_shader shader;
};

struct tp_posts {
    struct tp_post *items;
    size_t count, room;
};

/* What a post pass's `effect` names. */
struct tp_post_effect {
    int version;
    const char *description;
    struct tp_scene_targets targets;
    struct tp_posts post;
};

extern const struct tp_table tp_scene_target_table;
extern const struct tp_table tp_post_table;
extern const struct tp_table tp_post_effect_table;
