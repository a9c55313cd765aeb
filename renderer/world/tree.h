/* A bounding volume hierarchy over numbered boxes, searched from near to far. */
#pragma once

#include "common/math.h"
#include "common/memory.h"

struct tp_tree_node {
    struct tp_box box;
    uint32_t first; /* a leaf's place in `order`, or the first of a branch's two children */
    uint32_t count; /* 0 for a branch */
};

struct tp_tree {
    TP_ARRAY(struct tp_tree_node) nodes;
    uint32_t *order;
};

void tp_tree_init(struct tp_tree *tree, const struct tp_box *boxes, size_t count);
void tp_tree_finish(struct tp_tree *tree);

/* What a search looks through: a ray, or with no direction, a ball. */
struct tp_probe {
    vec3s origin;
    vec3s direction; /* of length 1, or zero */
    bool is_ray;
    float limit; /* metres from the origin; a visitor lowers it to cut the search short */
};

/* How far from the origin the probe first meets the box; infinity if it never does. */
float tp_probe_reach(const struct tp_probe *probe, const struct tp_box *box);

struct tp_search {
    struct tp_probe *probe;
    const mat4s *matrix; /* from the tree's space to the probe's, or NULL */
    void (*visit)(void *context, uint32_t item);
    void *context;
};

/* Visits each item that may lie within the probe's limit. */
void tp_tree_search(const struct tp_tree *tree, const struct tp_search *search);
