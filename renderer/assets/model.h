/* A glTF, GLB, OBJ or FBX file, as it was read: a tree of nodes, what hangs on them, and the clips
 * that move them. Things refer to each other by index, since names need not be unique. pose.h turns
 * a model into meshes to draw. */
#pragma once

#include "renderer/assets/surface.h"

enum {
    TP_MAX_MODEL_TRIANGLES = 5000000,
    TP_MAX_MODEL_VERTICES = 3 * TP_MAX_MODEL_TRIANGLES,
    TP_MAX_MODEL_DEPTH = 200, /* of its tree of nodes */
    TP_MAX_MODEL_FILES = 1000,
    TP_MAX_MODEL_VALUES = 4000000, /* of a glTF's JSON */
    TP_NONE = -1,                  /* in place of an index */
    TP_JOINTS_IN_SET = 4,
};

/* Scaled, then turned, then moved. */
struct tp_trs {
    vec3s translation;
    vec3s scale;
    vec4s rotation; /* a unit quaternion, with W last */
};

/* Each struct that a scene can choose by name starts with that name. */
struct tp_model_node {
    const char *name;
    int parent;  /* which comes earlier in the list */
    bool hidden; /* by the file, with all below it */
    bool helper; /* a step of another node's transform, which the artist never saw */
    struct tp_trs rest;
    mat4s matrix;        /* at rest; it may hold a shear that `rest` cannot */
    size_t first_weight; /* of its morph targets, in the model's `weights` */
    size_t weight_count;
    const mat4s *instances; /* it is drawn once for each, if there are any */
    size_t instance_count;
};

struct tp_influence {
    uint16_t joints[TP_JOINTS_IN_SET];
    float weights[TP_JOINTS_IN_SET];
};

/* What full weight adds to each vertex. Any of them may be NULL. */
struct tp_morph_target {
    const vec3s *positions;
    const vec3s *normals;
    const vec3s *tangents;
};

/* A mesh in its node's space. Its indices use every vertex. */
struct tp_model_geometry {
    struct tp_mesh mesh;
    bool has_normals;
    bool has_tangents;
    const struct tp_influence *influences; /* `influence_sets` for each vertex in turn */
    size_t influence_sets;
    size_t joints_needed;
    const struct tp_morph_target *targets;
    size_t target_count;
};

struct tp_variant_material {
    int variant;
    int material;
};

/* A geometry on a node. */
struct tp_model_piece {
    int node;
    int geometry;
    int material;
    int skin;
    const struct tp_variant_material *variants;
    size_t variant_count;
};

struct tp_model_skin {
    const int *joints;          /* nodes */
    const mat4s *inverse_binds; /* or NULL for identities */
    size_t count;
};

/* Still encoded: only a frame that shows a picture pays for it. */
struct tp_model_image {
    const char *name;     /* a side file's as the model spells it, or else a label for messages */
    const char *named_by; /* the side file that names it, if the model does not */
    struct tp_bytes embedded;
    struct tp_digest digest; /* of `embedded` */
};

struct tp_model_material {
    const char *name;
    struct tp_surface
        surface; /* with no pictures; TP_ALPHA_AUTO blends if the colour map has alpha */
    struct tp_map maps[TP_MAP_KINDS]; /* likewise */
    int images[TP_MAP_KINDS];
    bool map_replaces_color;
};

enum tp_clip_target {
    TP_CLIP_TRANSLATION,
    TP_CLIP_ROTATION,
    TP_CLIP_SCALE,
    TP_CLIP_WEIGHTS,
};

enum tp_interpolation {
    TP_INTERPOLATE_LINEAR,
    TP_INTERPOLATE_STEP,
    TP_INTERPOLATE_CUBIC, /* each key has three values: a slope in, its own, and a slope out */
};

struct tp_clip_channel {
    int node;
    enum tp_clip_target target;
    enum tp_interpolation interpolation;
    size_t key_count;   /* at least 1 */
    const float *times; /* never falling */
    const float *values;
};

struct tp_clip {
    const char *name;
    float duration;
    const struct tp_clip_channel *channels;
    size_t channel_count;
};

/* It looks along its node's -Z. */
struct tp_model_camera {
    const char *name;
    int node;
    float fov;          /* vertical, in degrees */
    float ortho_height; /* 0 for perspective */
    float near;
    float far; /* 0 for no limit */
};

enum tp_model_light_type {
    TP_MODEL_LIGHT_DIRECTIONAL,
    TP_MODEL_LIGHT_POINT,
    TP_MODEL_LIGHT_SPOT,
};

/* It shines along its node's -Z. */
struct tp_model_light {
    const char *name;
    int node;
    enum tp_model_light_type type;
    struct tp_color color;
    float intensity;   /* lux if directional, or else candela */
    float range;       /* 0 for no limit */
    float inner_angle; /* degrees from the axis */
    float outer_angle;
};

struct tp_model_scene {
    const char *name;
    const int *roots;
    size_t root_count;
};

struct tp_model_variant {
    const char *name;
};

struct tp_model {
    struct tp_digest key;
    TP_ARRAY(struct tp_model_node) nodes;
    TP_ARRAY(struct tp_model_geometry) geometries;
    TP_ARRAY(struct tp_model_piece) pieces;
    TP_ARRAY(struct tp_model_skin) skins;
    TP_ARRAY(float) weights; /* at rest */
    TP_ARRAY(struct tp_model_material) materials;
    TP_ARRAY(struct tp_model_image) images;
    TP_ARRAY(struct tp_model_variant) variants;
    TP_ARRAY(struct tp_clip) clips;
    TP_ARRAY(struct tp_model_camera) cameras;
    TP_ARRAY(struct tp_model_light) lights;
    TP_ARRAY(struct tp_model_scene) scenes; /* with none, all the nodes show */
    int default_scene;
    struct tp_strings ignored; /* what the file has and tidepool does not draw */
    struct tp_strings missing; /* the side files that it was read without, but for pictures */
    struct tp_arena arena;     /* owns what the items above point to */
};

/* The model belongs to the loader's cache. */
const struct tp_model *tp_model_load(struct tp_loader *loader, const char *path,
                                     struct tp_error *error);

/* The first item of one of a model's lists that has `name`. The fourth also answers to "NOUN-3",
 * which is what an item with no name is called. Otherwise TP_NONE, with the choices in the error.
 */
#define TP_MODEL_FIND(list, noun, name, error) \
    tp_model_find((list).items, (list).count, sizeof(*(list).items), noun, name, error)
int tp_model_find(const void *items, size_t count, size_t size, const char *noun, const char *name,
                  struct tp_error *error);

/* Its nodes, materials, animations, cameras and the rest, for `tidepool inspect`. */
cJSON *tp_model_to_json(const struct tp_model *model);
