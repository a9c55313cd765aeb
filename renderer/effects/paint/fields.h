/* Paint, and what lays it down or washes it off: strokes, slimes and guns. The tables in fields.c
 * explain each field. */
#pragma once

#include "renderer/world/world.h"

enum {
    TP_MAX_STROKES = 100000,
    TP_MAX_SLIMES = 64,
    TP_MAX_GUNS = 16,
    TP_MAX_SIMULATED_SECONDS = 600
};

struct tp_drips {
    bool enabled;
    int count;
    float length;
    float width;
    float duration;
};

/* The look of all the paint in a scene. */
struct tp_paint {
    float saturation;
    float brightness;
    bool full_color;
    struct tp_drips drips;
    float thickness;
    float gloss;
    float bump;
    float marbling;
    float scale;
    float resolution;
    int memory_mb;
    struct tp_path albedo_texture;
    struct tp_path normal_texture;
    struct tp_path splat_texture;
    struct tp_path caustic_texture;
};

enum tp_tool {
    TP_TOOL_PAINT,
    TP_TOOL_CLEAN,
    TP_TOOL_WASH, /* a liquid's, which no stroke has */
};

enum tp_brush {
    TP_BRUSH_SPLAT,
    TP_BRUSH_ROUND,
};

struct tp_waypoint {
    vec3s position;
    float radius; /* 0 for the stroke's */
};

struct tp_stroke {
    double time;
    enum tp_tool tool;
    vec3s position;
    bool has_position;
    TP_ARRAY(struct tp_waypoint) path;
    double duration;
    float spacing;
    float radius;
    struct tp_color color;
    vec3s direction;
    bool has_direction;
    bool through;
    enum tp_brush brush;
    int seed;
    bool has_seed;
};

struct tp_strokes {
    struct tp_stroke *items;
    size_t count, room;
};

struct tp_eyes {
    bool enabled;
    struct tp_color color;
    float size;
};

struct tp_slime {
    const char *name;
    double time;
    vec3s position;
    float radius;
    struct tp_color color;
    bool has_color;
    int seed;
    bool has_seed;
    float heading;
    bool has_heading;
    float speed;
    float turn_interval;
    float jump_interval;
    float jump_height;
    float roam;
    bool floats;
    int pop_after;
    float trail;
    float stretch;
    float reach;
    float edge_opacity;
    float flow;
    struct tp_eyes eyes;
};

enum tp_gun_kind {
    TP_GUN_PAINT,
    TP_GUN_WATER,
};

struct tp_burst {
    double start;
    double end;
};

struct tp_splash {
    bool enabled;
    int count;
    float size;
    float duration;
};

struct tp_stream {
    struct tp_color color;
    float waves;
    float flow;
};

struct tp_gun {
    const char *name;
    enum tp_gun_kind kind;
    vec3s position;
    vec3s target;
    struct tp_track track;
    TP_ARRAY(struct tp_burst) fire;
    bool has_fire;
    float rate;
    float speed;
    float spread;
    float radius;
    float shot_radius;
    struct tp_color color;
    bool has_color;
    int seed;
    bool has_seed;
    bool visible;
    struct tp_splash splash;
    struct tp_stream stream;
};

/* What a scene gains. */
struct tp_paint_scene {
    struct tp_paint paint;
    struct tp_strokes strokes;
    TP_ARRAY(struct tp_slime) slimes;
    TP_ARRAY(struct tp_gun) guns;
    float gravity;
    int seed;                                /* the scene's own */
    TP_ARRAY(const struct tp_node *) owners; /* the objects that have strokes */
};

struct tp_paint_scene tp_paint_scene_of(const struct tp_scene *scene);
const struct tp_strokes *tp_node_strokes(const struct tp_node *node);
/* Owner 0 is the scene, and those in `owners` follow. */
const struct tp_strokes *tp_strokes_of(const struct tp_paint_scene *scene, size_t owner);
bool tp_is_paintable(const struct tp_body *body);
