/* Where bodies cross a level plane: their waterlines, cut from the triangles themselves. */
#pragma once

#include "renderer/effects/water/rect.h"
#include "renderer/world/world.h"

/* The solid lies to its left. */
struct tp_segment {
    vec2s from;
    vec2s to;
    vec2s hub;    /* a point shared by its body's segments, from which to fill them as a fan */
    bool filled;  /* it belongs to a closed loop round a solid */
    bool follows; /* exactly one segment ends where it starts */
    float turn;   /* radians to the left, into the one segment that follows; a whole turn if none */
};

/* Zero is empty. */
struct tp_slice {
    TP_ARRAY(struct tp_segment) segments;
    struct tp_rects bounds; /* of each body's segments */
    struct tp_digest key;   /* of the segments, once tp_slice_end has run */
};

/* A plane, and the part of it that matters. */
struct tp_cut {
    float level;
    struct tp_rect area;
};

/* Adds the waterline of `body`, as `matrix` places it. */
void tp_slice_add(struct tp_slice *slice, const struct tp_body *body, const mat4s *matrix,
                  const struct tp_cut *cut);
void tp_slice_end(struct tp_slice *slice);
void tp_slice_finish(struct tp_slice *slice);
