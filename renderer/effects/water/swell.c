#include "renderer/effects/water/swell.h"

/* Lines to the longest wave, and lines along an axis. */
enum {
    FINE = 12,
    FAIR = 6,
    USUAL_LINES = 64,
    MOST_LINES = 256,
};

static float step_for(float finest, float extent, int lines)
{
    return finest * fmaxf(ceilf(extent / finest / (float)(lines - 2)), 1);
}

/* The swell dies away over the last two cells. */
static float weight_of(int line, int lines)
{
    return fminf(fminf((float)line, (float)(lines - 1 - line)) / 2, 1);
}

void tp_swell_init(struct tp_swell *swell, const struct tp_liquid *liquid, struct tp_rect busy,
                   bool ridden, double time)
{
    *swell = (struct tp_swell){0};
    struct tp_swell made = {.height = liquid->height};
    float length = 1 / glms_vec2_norm(liquid->swell[0].cycles);
    busy = tp_rect_grow(busy, length);
    for (int axis = 0; axis < 2; axis++) {
        float extent = tp_rect_size(busy).raw[axis];
        float step = step_for(length / FINE, extent, USUAL_LINES);
        if (ridden)
            step = fminf(step, step_for(length / FAIR, extent, MOST_LINES));
        if (2 * step >= length || !(extent > 0) || !(liquid->height > 0))
            return;
        /* On whole steps, so that the facets hold still while a boat moves. */
        made.origin.raw[axis] = floorf(busy.min.raw[axis] / step) * step;
        made.step.raw[axis] = step;
        made.lines[axis] = (int)ceilf(extent / step) + 2;
    }
    made.rises = tp_alloc((size_t)made.lines[0] * (size_t)made.lines[1], sizeof(float));
    for (int i = 0; i < made.lines[0] * made.lines[1]; i++) {
        int x = i % made.lines[0];
        int y = i / made.lines[0];
        vec2s place = glms_vec2_muladd(tp_vec2((float)x, (float)y), made.step, made.origin);
        made.rises[i] = tp_liquid_swell(liquid, place, time).y * weight_of(x, made.lines[0]) *
                        weight_of(y, made.lines[1]);
    }
    *swell = made;
}

void tp_swell_finish(struct tp_swell *swell)
{
    free(swell->rises);
}

/* Each cell is two triangles, which share the diagonal from its first corner. */
float tp_swell_rise(const struct tp_swell *swell, vec2s place)
{
    if (!swell->rises)
        return 0;
    vec2s at = glms_vec2_div(glms_vec2_sub(place, swell->origin), swell->step);
    int width = swell->lines[0];
    if (!(at.x > 0 && at.y > 0 && at.x < (float)(width - 1) && at.y < (float)(swell->lines[1] - 1)))
        return 0;
    const float *first = &swell->rises[(int)at.y * width + (int)at.x];
    vec2s in = tp_vec2(at.x - floorf(at.x), at.y - floorf(at.y));
    float between = in.x > in.y ? first[1] : first[width];
    return first[0] + (between - first[0]) * fmaxf(in.x, in.y) +
           (first[width + 1] - between) * fminf(in.x, in.y);
}

struct tp_rect tp_swell_rect(const struct tp_swell *swell)
{
    vec2s cells = tp_vec2((float)(swell->lines[0] - 1), (float)(swell->lines[1] - 1));
    return (struct tp_rect){swell->origin, glms_vec2_muladd(cells, swell->step, swell->origin)};
}
