/* The geometry of one triangle. It faces the side from which it winds counter-clockwise. */
#pragma once

#include "common/math.h"

struct tp_triangle {
    vec3s corners[3];
};

/* The normal, with twice the triangle's area as its length. */
static inline vec3s tp_triangle_cross(const struct tp_triangle *triangle)
{
    return glms_vec3_cross(glms_vec3_sub(triangle->corners[1], triangle->corners[0]),
                           glms_vec3_sub(triangle->corners[2], triangle->corners[0]));
}

struct tp_box tp_triangle_bounds(const struct tp_triangle *triangle);
/* The triangle's point that is nearest to `point`. It must have an area. */
vec3s tp_triangle_nearest(const struct tp_triangle *triangle, vec3s point);
/* How far a ray travels to either side of the triangle; infinity for a miss. */
float tp_triangle_intersect(const struct tp_triangle *triangle, vec3s origin, vec3s direction);
