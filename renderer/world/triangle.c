#include "renderer/world/triangle.h"

/* Triangles overlap their neighbours by this share, so that no ray slips between two. */
static const float OVERLAP = 1e-5F;

struct tp_box tp_triangle_bounds(const struct tp_triangle *triangle)
{
    struct tp_box box = tp_box_empty();
    for (int i = 0; i < 3; i++)
        tp_box_add(&box, triangle->corners[i]);
    return box;
}

vec3s tp_triangle_nearest(const struct tp_triangle *triangle, vec3s point)
{
    vec3s normal = tp_triangle_cross(triangle);
    float height = glms_vec3_dot(glms_vec3_sub(point, triangle->corners[0]), normal);
    vec3s nearest = tp_vec3_step(point, normal, -height / glms_vec3_norm2(normal));

    /* From beyond an edge, the nearest point is on one of the edges that the point is beyond. */
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        vec3s start = triangle->corners[i];
        vec3s edge = glms_vec3_sub(triangle->corners[(i + 1) % 3], start);
        vec3s offset = glms_vec3_sub(point, start);
        if (glms_vec3_dot(glms_vec3_cross(edge, offset), normal) >= 0)
            continue;
        float along = glm_clamp_zo(glms_vec3_dot(offset, edge) / glms_vec3_norm2(edge));
        vec3s candidate = tp_vec3_step(start, edge, along);
        float distance2 = glms_vec3_distance2(candidate, point);
        if (distance2 < least) {
            least = distance2;
            nearest = candidate;
        }
    }
    return nearest;
}

float tp_triangle_intersect(const struct tp_triangle *triangle, vec3s origin, vec3s direction)
{
    vec3s first = glms_vec3_sub(triangle->corners[1], triangle->corners[0]);
    vec3s second = glms_vec3_sub(triangle->corners[2], triangle->corners[0]);
    vec3s normal = glms_vec3_cross(first, second);
    float facing = -glms_vec3_dot(direction, normal);
    if (facing == 0)
        return INFINITY;

    vec3s offset = glms_vec3_sub(origin, triangle->corners[0]);
    vec3s moment = glms_vec3_cross(offset, direction);
    float u = glms_vec3_dot(second, moment) / facing;
    float v = -glms_vec3_dot(first, moment) / facing;
    float distance = glms_vec3_dot(offset, normal) / facing;
    bool inside = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1 + OVERLAP;
    return inside && distance >= 0 ? distance : INFINITY;
}
