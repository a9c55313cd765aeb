/* A scene at one moment, as geometry in place. Nothing in world/ calls GL. */
#pragma once

#include "renderer/assets/mesh.h"
#include "renderer/assets/picture.h"
#include "renderer/scene/scene.h"

enum {
    TP_MAX_TRIANGLES = 20000000,  /* of all bodies together; a line or a point counts as one */
    TP_MAX_WORLD_BYTES = 1 << 30, /* of their meshes and decoded pictures, each counted once */
};

/* How a mesh looks, once the scene's material and the model's own are combined. */
struct tp_surface {
    struct tp_color color;
    struct tp_color emission;
    enum tp_shading shading;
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

/* A visible object that has a shape or a model. */
struct tp_body {
    const struct tp_object *object;
    const struct tp_node *node; /* its place among the groups */
    const char *pointer;        /* the object's JSON Pointer */
    struct tp_part *parts;
    size_t part_count;
    struct tp_digest key; /* of its parts' meshes */
    struct tp_box local_bounds;
    mat4s matrix;         /* at the world's time */
    struct tp_box bounds; /* likewise */
    bool moves;           /* its pose, or that of a group above it, can change */
    bool paintable;
    bool see_through; /* all of its parts are blended */
};

struct tp_world {
    const struct tp_scene *scene;
    double time;
    TP_ARRAY(struct tp_body) bodies; /* in the scene's order */
    struct tp_box bounds;            /* of the bodies */
    struct tp_digest still_key;      /* of the geometry and places of the bodies that never move */
    struct tp_arena arena;
};

/* Reports all the missing files that it can in one go. Finish the world whatever the result. */
bool tp_world_init(struct tp_world *world, const struct tp_scene *scene, double time,
                   struct tp_loader *loader, struct tp_error *error);
void tp_world_finish(struct tp_world *world);

/* Of the geometry and present places of the bodies that move, or of those that never do. */
struct tp_digest tp_world_key(const struct tp_world *world, bool moving);
/* Where a body is at any time. */
mat4s tp_body_matrix_at(const struct tp_body *body, double time);
/* Adds all that tp_body_matrix_at depends on. */
void tp_body_hash_motion(const struct tp_body *body, struct tp_hasher *hasher);
