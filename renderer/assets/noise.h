/* Fields of tiling noise, from integer hashes, so that they are the same on every machine. */
#pragma once

#include "common/math.h"

/* A square of samples that repeats in both directions. */
struct tp_noise {
    int size;
    float *values;
};

struct tp_octaves {
    uint32_t seed;
    int cells; /* along a side, in the first octave; each later one has twice as many */
    int count;
    float gain; /* the weight of an octave against the one before */
};

/* Starts at zero. */
void tp_noise_init(struct tp_noise *noise, int size);
void tp_noise_finish(struct tp_noise *noise);

/* Adds octaves of gradient noise, about zero. */
void tp_noise_add(struct tp_noise *noise, struct tp_octaves octaves);
/* Shifts and scales the samples to this mean and standard deviation. */
void tp_noise_normalize(struct tp_noise *noise, float mean, float deviation);

/* The distances, in cells, from `point` to the nearest and the second nearest of a jittered
 * lattice with `cells` along a side. It repeats as `point` goes from 0 to 1. */
vec2s tp_voronoi(uint32_t seed, int cells, vec2s point);
