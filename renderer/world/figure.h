/* A model as one object shows it: in its pose, with its choice of nodes and materials. */
#pragma once

#include "renderer/assets/pose.h"
#include "renderer/world/world.h"

struct tp_figure {
    const struct tp_object *object;
    const struct tp_model *model;
    mat4s matrix; /* from the model's space to the world */
    bool plays;   /* so that its pose is its own, and not the cache's */
    struct tp_pose_spec spec;
    struct tp_digest choices; /* the key of the model and of all in `spec` but the moment */
    struct tp_pose *pose;
    struct tp_cache *cache;
};

static inline bool tp_body_plays(const struct tp_body *body)
{
    return body->figure && body->figure->plays;
}

/* Gives a body that has a model its figure, its parts and their own surfaces, and gives the world
 * the model's lights. The body has no parts if nothing of it shows. */
bool tp_figure_add(struct tp_world *world, struct tp_body *body, struct tp_loader *loader,
                   struct tp_error *error);
void tp_figure_finish(struct tp_figure *figure);
/* Its pose at any time, for the caller to finish. */
void tp_figure_pose_at(const struct tp_figure *figure, double time, struct tp_pose *pose);
/* Likewise, with no clip playing. */
void tp_figure_pose_at_rest(const struct tp_figure *figure, struct tp_pose *pose);
/* Each pose has the body's parts, and their triangles in one order. */
const struct tp_mesh *tp_figure_mesh(const struct tp_figure *figure, const struct tp_pose *pose,
                                     size_t part);
/* Adds all that its poses depend on, besides the time. */
void tp_figure_hash_play(const struct tp_figure *figure, struct tp_hasher *hasher);
/* The space that it passes through as it plays, from a sample of its poses. */
struct tp_box tp_figure_sweep(const struct tp_figure *figure);

/* Fills the surface of each of the body's parts, with the maps that its material will use. */
bool tp_figure_dress(const struct tp_figure *figure, struct tp_body *body, struct tp_arena *arena,
                     struct tp_loader *loader, struct tp_error *error);
