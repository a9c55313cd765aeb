/* Where bodies cross the surface: their waterlines, cut from the triangles themselves. */
#pragma once

#include "renderer/effects/water/swell.h"
#include "renderer/world/world.h"

/* The solid lies to its left. */
struct tp_segment {
    vec2s from;
    vec2s to;
    vec2s hub;    /* a point shared by its body's segments, from which to fill them as a fan */
    size_t loop;  /* from 1 within its body, or 0 in a chain with loose ends */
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

struct tp_cut {
    float level;
    struct tp_rect area;          /* that matters */
    struct tp_rect water;         /* its own extent */
    const struct tp_swell *swell; /* NULL in a calm */
};

static inline float tp_cut_height(const struct tp_cut *cut, vec2s place)
{
    return cut->level + (cut->swell ? tp_swell_rise(cut->swell, place) : 0);
}

static inline bool tp_cut_meets(const struct tp_cut *cut, const struct tp_box *box)
{
    float swell = cut->swell ? cut->swell->height : 0;
    return box->min.y <= cut->level + swell && box->max.y > cut->level - swell &&
           tp_rects_meet(tp_rect_of(box), cut->area);
}

/* Adds segments that have only their ends. */
void tp_cut_mesh(struct tp_slice *slice, const struct tp_mesh *mesh, const mat4s *matrix,
                 const struct tp_cut *cut);
/* Adds the waterline of `body`, as `matrix` places it. */
void tp_slice_add(struct tp_slice *slice, const struct tp_body *body, const mat4s *matrix,
                  const struct tp_cut *cut);
void tp_slice_end(struct tp_slice *slice);
void tp_slice_finish(struct tp_slice *slice);
