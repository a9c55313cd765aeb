#include "renderer/effects/paint/dab.h"

size_t tp_dabs_until(const struct tp_dabs *dabs, double time)
{
    size_t low = 0;
    size_t high = dabs->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (dabs->items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

mat3s tp_frame_about(vec3s axis, float spin)
{
    vec3s aside = fabsf(axis.y) < 0.9F ? tp_vec3(0, 1, 0) : tp_vec3(0, 0, 1);
    vec3s first = glms_vec3_normalize(glms_vec3_cross(aside, axis));
    vec3s second = glms_vec3_cross(axis, first);
    mat3s frame;
    frame.col[0] = tp_vec3_step(glms_vec3_scale(first, cosf(spin)), second, sinf(spin));
    frame.col[1] = glms_vec3_cross(axis, frame.col[0]);
    frame.col[2] = axis;
    return frame;
}
