/* A dab as it falls on one island of a paint map: a rectangle of texels, with what a shader needs
 * to put each of them in the brush's space. */
#pragma once

#include "renderer/effects/paint/atlas.h"
#include "renderer/effects/paint/dab.h"

/* Brush space has the dab at its origin, its radius as the unit, and its direction as Z. */
struct tp_stamp_corner {
    vec2s uv;
    vec3s floor;     /* in brush space, at the island's lowest height */
    vec3s rise;      /* from there to its highest */
    float travel[4]; /* the way that paint arrives there, in the chart's axes; then Z's gain by the
                      * highest */
    float ink[4]; /* hue; then in brush units: half the soft edge, a texel, and the depth limit */
    vec2s cell;   /* the centre of its shape in the splat picture */
};

struct tp_paint_stamp {
    enum tp_tool tool;
    int min[2]; /* texels, from `min` up to `max` */
    int max[2];
    struct tp_stamp_corner corners[4]; /* numbered as the bits of tp_box_corner */
};

struct tp_stamps {
    struct tp_paint_stamp *items;
    size_t count, room;
};

struct tp_stamping {
    const struct tp_dab *dab; /* its direction is not zero */
    const struct tp_charts *charts;
    const struct tp_paint_atlas *atlas;
    const mat4s *matrix; /* the body's, at the dab's time */
};

/* Adds a stamp for each island that the dab may touch. */
void tp_stamps_add(struct tp_stamps *stamps, const struct tp_stamping *stamping);
/* How many stamps from `first` on have one tool and share no texel, and so can be drawn together.
 */
size_t tp_stamps_run(const struct tp_stamps *stamps, size_t first);
