/* A scene at one moment, as geometry in place. Nothing in world/ calls GL. */
#pragma once

#include "renderer/assets/surface.h"
#include "renderer/scene/scene.h"
#include "renderer/world/lamp.h"
#include "renderer/world/liquid.h"

enum {
    TP_MAX_TRIANGLES = 20000000, /* of all bodies together; a line or a point counts as one */
};

/* A visible object that has a shape or a model. */
struct tp_body {
    const struct tp_object *object;
    const struct tp_node *node;     /* its place among the groups */
    const char *pointer;            /* the object's JSON Pointer */
    const struct tp_figure *figure; /* or NULL for a shape */
    struct tp_part *parts;
    size_t part_count;
    struct tp_digest key; /* of its parts' meshes */
    struct tp_box local_bounds;
    mat4s matrix;         /* at the world's time */
    struct tp_box bounds; /* likewise */
    float margin;         /* how far its shaders may move it past those */
    bool moves;           /* its place, that of a group above it, or its model's pose can change */
    bool see_through;     /* all of its parts are blended */
};

struct tp_world {
    const struct tp_scene *scene;
    double time;
    TP_ARRAY(struct tp_body) bodies; /* in the scene's order */
    struct tp_box bounds;            /* of the bodies */
    struct tp_digest still_key;      /* of the geometry and places of the bodies that never move */
    TP_ARRAY(struct tp_figure *) figures; /* those of which nothing shows too */
    struct tp_lamps lamps;
    struct tp_liquids liquids;
    struct tp_arena arena;
};

/* Reports all the missing files that it can in one go. The world takes over `liquids`. Finish it
 * whatever the result. */
bool tp_world_init(struct tp_world *world, const struct tp_scene *scene, double time,
                   struct tp_liquids liquids, struct tp_loader *loader, struct tp_error *error);
void tp_world_finish(struct tp_world *world);

/* Changes the surfaces of `body`, which start as its model's own or plain. */
bool tp_surface_apply_material(struct tp_body *body, struct tp_loader *loader,
                               struct tp_error *error);
/* Turns a part's surface into that of a material that is drawn `next`. */
bool tp_surface_follow(struct tp_surface *surface, const struct tp_material *material,
                       struct tp_loader *loader, struct tp_error *error);
/* Whether the body is the object at a JSON Pointer, or lies in that group. */
bool tp_body_is_within(const struct tp_body *body, const char *pointer);
bool tp_body_is_under(const struct tp_body *body, const struct tp_node *node);
/* Whether its object, or a group above that, has a name that fits a pattern with `*` and `?`. */
bool tp_body_matches(const struct tp_body *body, const char *pattern);
/* Where a body is at any time. */
mat4s tp_body_matrix_at(const struct tp_body *body, double time);
/* Adds all that tp_body_matrix_at depends on. */
void tp_body_hash_motion(const struct tp_body *body, struct tp_hasher *hasher);
