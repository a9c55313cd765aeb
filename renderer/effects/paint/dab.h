/* One touch of a brush. Strokes, slimes and shots all come down to these. */
#pragma once

#include "renderer/effects/paint/ink.h"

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
    TP_ROLL_SPLASH,    /* and those after it */
    TP_ROLL_DRIP = 64, /* likewise */
};

struct tp_dab {
    double time;
    vec3s position;
    float radius;
    vec3s direction; /* of length 1, or zero for into the nearest surface */
    float standoff;  /* metres back to the point that it spreads from; 0 for parallel */
    float depth;     /* metres along the direction past which it does nothing; 0 for no limit */
    struct tp_ink ink;
    uint32_t seed;
    enum tp_tool tool;
    enum tp_dab_shape shape;
    uint32_t owner;     /* as for tp_strokes_of; until it lands, it lies in its owner's space */
    float turn;         /* radians that its owner adds to its spin */
    float roof;         /* metres back to a surface that it starts beneath; 0 for none */
    float overlap;      /* the share of it that the dab before has covered */
    uint32_t liquid;    /* of a wash: which of the world's */
    float strength;     /* of a wash: how much of the mask it takes */
    bool casts_shadows; /* so that it spares what is hidden from it */
};

/* In order of time. */
struct tp_dabs {
    struct tp_dab *items;
    size_t count, room;
};

/* The object whose stroke made the dab, or NULL. */
static inline const struct tp_node *tp_dab_owner(const struct tp_paint_scene *scene,
                                                 const struct tp_dab *dab)
{
    return dab->owner ? scene->owners.items[dab->owner - 1] : NULL;
}

/* How many have landed by `time`. */
size_t tp_dabs_until(const struct tp_dabs *dabs, double time);

/* Right-handed axes whose third is `axis`, of length 1, turned about it by `spin` radians. */
mat3s tp_frame_about(vec3s axis, float spin);
