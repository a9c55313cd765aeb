/* Where moving bodies have lately been in the water. It is sampled afresh from their keyframes, at
 * times on a fixed lattice, so a wake depends on nothing but the time. */
#pragma once

#include "renderer/effects/water/fields.h"
#include "renderer/effects/water/slice.h"

enum {
    TP_STAMP_SIDES = 24
};

/* A body's waterline at one moment, as a convex ring. */
struct tp_stamp {
    vec2s rim[TP_STAMP_SIDES]; /* its farthest point along each tp_stamp_direction */
    float age;                 /* in seconds */
    float strength;            /* from its speed */
    bool joined;               /* the body went from here straight to the stamp before */
};

/* Zero is empty. */
struct tp_trail {
    TP_ARRAY(struct tp_stamp) stamps; /* each body's, from the newest */
    struct tp_rects bounds;           /* of each body's wake, as far as it has spread */
};

vec2s tp_stamp_direction(int side);

void tp_trail_init(struct tp_trail *trail, const struct tp_world *world, const struct tp_wake *wake,
                   const struct tp_liquid *liquid, struct tp_rect area);
void tp_trail_finish(struct tp_trail *trail);
