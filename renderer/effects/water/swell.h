/* The surface as it is drawn at one moment: the waves, sampled on a lattice. Waterlines are cut
 * from the same facets, so they lie exactly where the surface meets a body. */
#pragma once

#include "renderer/effects/water/rect.h"
#include "renderer/world/liquid.h"

/* Zero is a calm. */
struct tp_swell {
    vec2s origin;
    vec2s step;
    int lines[2];
    float *rises; /* row by row */
    float height; /* that none exceeds */
};

/* A rise and fall shows only against what stands in the water, so the lattice covers only `busy`.
 * Where that is too wide for its lines, the water stays level, unless something rides it. */
void tp_swell_init(struct tp_swell *swell, const struct tp_liquid *liquid, struct tp_rect busy,
                   bool ridden, double time);
void tp_swell_finish(struct tp_swell *swell);

float tp_swell_rise(const struct tp_swell *swell, vec2s place);
struct tp_rect tp_swell_rect(const struct tp_swell *swell);
