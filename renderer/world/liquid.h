/* Level bodies of liquid, as far as all effects must agree on them: where their surfaces are, at
 * any time, and what has fallen in. One effect supplies and draws them, and any may meet them. */
#pragma once

#include "common/digest.h"
#include "common/field.h"
#include "common/math.h"

enum {
    TP_SWELL_SINES = 3,
    TP_PLUNGE_SECONDS = 6, /* after which nothing shows of one */
};

struct tp_sine {
    vec2s cycles; /* a metre, along X and Z */
    float period;
    float share; /* of the swell's height */
};

/* It has no padding, so it can be hashed. */
struct tp_liquid {
    vec3s center; /* of its surface at rest */
    vec2s half_size;
    float height; /* the most that the swell lifts it; 0 if it is flat */
    struct tp_sine swell[TP_SWELL_SINES];
    float washing; /* seconds in which it takes a coating off what it covers; 0 if it doesn't */
};

/* Zero is none. */
struct tp_liquids {
    struct tp_liquid *items;
    size_t count, room;
};

/* How far the swell lifts the surface, in Y; and its slopes, in X and Z. */
vec3s tp_liquid_swell(const struct tp_liquid *liquid, vec2s place, double time);
/* Of a point under the surface; negative above it. */
float tp_liquid_depth(const struct tp_liquid *liquid, vec3s point, double time);
bool tp_liquid_covers(const struct tp_liquid *liquid, vec2s place);
/* The one whose surface is nearest, straight above or below; or NULL. */
const struct tp_liquid *tp_liquid_nearest(const struct tp_liquids *liquids, vec3s point);
bool tp_liquids_move(const struct tp_liquids *liquids);
void tp_liquids_hash(const struct tp_liquids *liquids, struct tp_hasher *hasher);

/* Something met a surface. */
struct tp_plunge {
    vec3s position;
    float radius; /* of what fell */
    float speed;  /* downwards */
    double time;
    struct tp_color stain; /* which spreads from it, if it has any alpha */
};

struct tp_plunges {
    struct tp_plunge *items;
    size_t count, room;
};
