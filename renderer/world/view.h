/* The camera at one moment, with whatever the scene left to be fitted. */
#pragma once

#include "renderer/world/world.h"

struct tp_view {
    vec3s position;
    vec3s target;
    vec3s up;
    float fov;          /* vertical, in degrees; 0 if orthographic */
    float ortho_height; /* 0 if perspective */
    float near;
    float far;
    mat4s to_view;                  /* from the world */
    mat4s projection;               /* GL's convention: Y up, and depth from -1 to 1 */
    const struct tp_camera *camera; /* that it was made from, if any */
};

struct tp_scenery {
    struct tp_box bounds; /* which an automatic camera frames, where there are no bodies */
    struct tp_box reach;  /* of all that it needs depths of */
};

/* What effects draw besides the bodies. */
struct tp_extras {
    struct tp_box actors; /* which cast shadows; it may be empty */
    TP_ARRAY(struct tp_scenery) scenery;
    bool needs_room; /* a shader moves vertices, or reads the depth beyond them */
};

/* `aspect` is width over height. Near and far take in the bodies and the extras. */
bool tp_view_init(struct tp_view *view, const struct tp_camera *camera,
                  const struct tp_world *world, float aspect, const struct tp_extras *extras,
                  struct tp_error *error);

/* Makes it the view of the world's image in a plane, whose normal has length 1. */
void tp_view_mirror(struct tp_view *view, vec4s plane, const struct tp_world *world,
                    const struct tp_extras *extras);

static inline mat4s tp_view_to_clip(const struct tp_view *view)
{
    return glms_mat4_mul(view->projection, view->to_view);
}

/* The distance of a point along the line of sight. */
static inline float tp_view_depth(const struct tp_view *view, vec3s point)
{
    return -tp_transform_point(&view->to_view, point).z;
}

struct tp_frustum {
    vec4s planes[6];
};

struct tp_frustum tp_view_frustum(const struct tp_view *view);
/* It may say yes to a box that lies just outside a corner. */
bool tp_frustum_meets(const struct tp_frustum *frustum, const struct tp_box *box);

struct tp_ray {
    vec3s origin;
    vec3s direction; /* of length 1 */
};

/* The ray through a point of the picture, from (0, 0) at the top left to (1, 1). */
struct tp_ray tp_view_ray(const struct tp_view *view, vec2s point);
