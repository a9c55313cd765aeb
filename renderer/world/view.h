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
    mat4s to_view;    /* from the world */
    mat4s projection; /* GL's convention: Y up, and depth from -1 to 1 */
};

/* `aspect` is width over height. Near and far take in the bodies, the water and `extras`: the
 * bounds of whatever else is drawn, which may be empty. */
bool tp_view_init(struct tp_view *view, const struct tp_world *world, float aspect,
                  const struct tp_box *extras, struct tp_error *error);

struct tp_ray {
    vec3s origin;
    vec3s direction; /* of length 1 */
};

/* The ray through a point of the picture, from (0, 0) at the top left to (1, 1). */
struct tp_ray tp_view_ray(const struct tp_view *view, vec2s point);
