/* One touch of a brush. Strokes, slimes and shots all come down to these. */
#pragma once

#include "renderer/effects/paint/fields.h"

enum {
    TP_MAX_DABS = 500000 /* of strokes, and as many again of the simulation */
};

enum tp_dab_shape {
    TP_DAB_ROUND,
    TP_DAB_PUDDLE, /* gently lobed */
    TP_DAB_SPLAT,
};

/* What each number in the sequence of a dab's or a shot's seed decides. */
enum tp_roll {
    TP_ROLL_SHAPE,
    TP_ROLL_SPIN,
    TP_ROLL_SIZE,
    TP_ROLL_BEARING,
    TP_ROLL_STRAY,
    TP_ROLL_SPLASH, /* and those after it */
};

struct tp_dab {
    double time;
    vec3s position;
    float radius;
    vec3s direction; /* of length 1, or zero for into the nearest surface */
    float standoff;  /* metres back to the point that it spreads from; 0 for parallel */
    float depth;     /* metres along the direction past which it does nothing; 0 for no limit */
    float hue;       /* from 0 up to 1 */
    uint32_t seed;
    enum tp_tool tool;
    enum tp_dab_shape shape;
};

/* In order of time. */
struct tp_dabs {
    struct tp_dab *items;
    size_t count, room;
};

/* How many have landed by `time`. */
size_t tp_dabs_until(const struct tp_dabs *dabs, double time);

/* Right-handed axes whose third is `axis`, of length 1, turned about it by `spin` radians. */
mat3s tp_frame_about(vec3s axis, float spin);

/* 0 for a grey, which has none. */
float tp_hue_of(struct tp_color color);
