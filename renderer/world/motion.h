/* Keyframes and bobs, evaluated. */
#pragma once

#include "renderer/scene/object.h"
#include "renderer/world/liquid.h"

/* A channel's value at `time`; `plain` if no keyframe sets it. */
vec3s tp_track_sample(const struct tp_track *track, enum tp_channel channel, double time,
                      vec3s plain);
void tp_track_hash(const struct tp_track *track, struct tp_hasher *hasher);
/* Whether any keyframe sets `channel`. */
bool tp_track_sets(const struct tp_track *track, enum tp_channel channel);
/* Whether two keyframes give a channel different values. */
bool tp_track_varies(const struct tp_track *track);

/* An object's place among the groups. */
struct tp_node {
    const struct tp_node *parent; /* NULL at the top */
    const struct tp_object *object;
    uint32_t seed;
    const struct tp_liquids *liquids;
};

/* The nearest from `node` up whose object says whether it is `dry`, or NULL. */
static inline const struct tp_node *tp_node_with_dryness(const struct tp_node *node)
{
    while (node && !node->object->has_dry)
        node = node->parent;
    return node;
}

/* Whether the node's pose within its group can change. */
bool tp_node_moves(const struct tp_node *node);
/* From the node's space to the world, given its group's matrix, or NULL at the top. */
mat4s tp_node_place(const struct tp_node *node, const mat4s *group, double time);
/* The same, from the top. */
mat4s tp_node_matrix(const struct tp_node *node, double time);
/* Adds all that tp_node_matrix depends on. */
void tp_node_hash(const struct tp_node *node, struct tp_hasher *hasher);
/* The space that `box` passes through as the node moves, from a sample of its poses. */
struct tp_box tp_node_sweep(const struct tp_node *node, const struct tp_box *box);
/* Space that `box` never leaves. It is looser than a sweep, but certain. */
struct tp_box tp_node_range(const struct tp_node *node, const struct tp_box *box);
