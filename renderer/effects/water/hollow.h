/* The places that a hull, a bucket or a dock keeps dry. */
#pragma once

#include "renderer/effects/water/slice.h"

enum {
    TP_HOLLOW_AXES = 6
};

struct tp_hollow {
    struct tp_box bounds;        /* of the bodies that wall it */
    vec2s spans[TP_HOLLOW_AXES]; /* the least and the most of its rim along each tp_hollow_axis */
};

/* Zero is empty. */
struct tp_hollows {
    TP_ARRAY(struct tp_hollow) list;
    TP_ARRAY(struct tp_segment) rims; /* which wind round all that is dry */
    /* The object that says it is dry, while its bodies are being added. */
    const struct tp_node *owner;
    struct tp_box owner_bounds;
    TP_ARRAY(vec2s) owner_points;
};

vec2s tp_hollow_axis(int axis);
bool tp_hollow_holds(const struct tp_hollow *hollow, vec2s place);

/* Takes a body's waterline. Give it bodies in the scene's order, and then end it. */
void tp_hollows_add(struct tp_hollows *hollows, const struct tp_body *body,
                    struct tp_segment *segments, size_t count, const struct tp_cut *cut);
void tp_hollows_end(struct tp_hollows *hollows);
void tp_hollows_finish(struct tp_hollows *hollows);
