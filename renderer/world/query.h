/* Questions about the world's real geometry at any moment: what a ray hits, and what is nearest.
 * Each body's triangles get a tree when first needed, which stays in the cache. */
#pragma once

#include "renderer/world/tree.h"
#include "renderer/world/triangle.h"
#include "renderer/world/view.h"

struct tp_hit {
    const struct tp_body *body;
    vec3s position;
    vec3s normal; /* of the face, on the side that the ray came from; see also tp_space_nearest */
    float distance;
};

/* A body in its place and its pose. One that moves is brought to the space's time only when a query
 * comes within its range, so distant ones cost nothing. */
struct tp_solid {
    const struct tp_body *body;
    double time;
    mat4s matrix;
    bool mirrored;
    struct tp_box local_bounds; /* of all its poses */
    struct tp_box bounds;
    const struct tp_facets *facets; /* NULL until needed */
    struct tp_facets *posed;        /* those of a model that plays, which are the solid's own */
};

/* The world's bodies, arranged for many queries. It lasts no longer than the frame. */
struct tp_space {
    struct tp_cache *cache;
    double time;
    TP_ARRAY(struct tp_solid) still;
    TP_ARRAY(struct tp_solid) moving;
    struct tp_tree still_tree;
    struct tp_tree range_tree;  /* of all the space that each moving one can reach */
    const struct tp_node *only; /* if set, queries meet only this object and those in it */
    /* Queries then change nothing, so threads may share it, but they meet only what tp_space_ready
     * has reached. */
    bool is_frozen;
};

void tp_space_init(struct tp_space *space, const struct tp_world *world, struct tp_cache *cache);
void tp_space_finish(struct tp_space *space);
void tp_space_set_time(struct tp_space *space, double time);
/* Does now what a query within `radius` of `point` might have to. */
void tp_space_ready(const struct tp_space *space, vec3s point, float radius);

struct tp_cast {
    struct tp_ray ray;
    float limit;    /* metres */
    bool backfaces; /* also stop at the side of a surface that is never drawn */
};

bool tp_space_raycast(const struct tp_space *space, const struct tp_cast *cast, struct tp_hit *hit);

/* The signed distance field: finds the nearest surface within `limit`. The distance is negative
 * behind a surface that has only a front, and the normal is the field's gradient. */
bool tp_space_nearest(const struct tp_space *space, vec3s point, float limit, struct tp_hit *hit);

/* Whether one body has a surface within `radius` of `point`. */
bool tp_solid_is_within(const struct tp_space *space, struct tp_solid *solid, vec3s point,
                        float radius);

/* Calls `visit` with the body's triangles that may lie within `radius` of `point`, in the world,
 * and with whether each has two sides. */
void tp_solid_each_triangle(const struct tp_space *space, struct tp_solid *solid, vec3s point,
                            float radius, void (*visit)(void *, const struct tp_triangle *, bool),
                            void *context);

/* Calls `visit` with each body whose bounds lie within `radius` of `point`. */
void tp_space_each_near(const struct tp_space *space, vec3s point, float radius,
                        void (*visit)(void *context, struct tp_solid *solid), void *context);
