/* How a top-down map lies over the water. Each axis is cut into spans with scales of their own, so
 * a map spends its texels where there is something to see, however large the water is. */
#pragma once

#include "renderer/effects/water/rect.h"

enum {
    TP_MAX_SPANS = 8
};

struct tp_knot {
    float world;
    float texels;
};

struct tp_axis {
    struct tp_knot knots[2 * TP_MAX_SPANS]; /* in order */
    int count;
    int size; /* in texels */
};

/* Zero is no map. It has no padding, so it can be hashed. */
struct tp_atlas {
    struct tp_axis axes[2];
    float texel; /* in metres, where the map is finest */
};

struct tp_atlas_limits {
    int size;     /* the most texels a side */
    float finest; /* the smallest texel worth having, in metres */
};

/* Covers what lies within `margin` of `rects`, as far as it is in `area`, at one scale. The rows
 * and the columns that hold nothing are squeezed out. */
struct tp_atlas tp_atlas_squeeze(const struct tp_rects *rects, struct tp_rect area, float margin,
                                 struct tp_atlas_limits limits);
/* Covers `whole`, with most of the texels on `core`. */
struct tp_atlas tp_atlas_focus(struct tp_rect whole, struct tp_rect core,
                               struct tp_atlas_limits limits);

static inline bool tp_atlas_exists(const struct tp_atlas *atlas)
{
    return atlas->texel > 0;
}

/* From 0 to 1 across the map, and on at the same scale beyond it. */
float tp_axis_map(const struct tp_axis *axis, float world);
vec2s tp_atlas_map(const struct tp_atlas *atlas, vec2s point);
