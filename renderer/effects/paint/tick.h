/* The simulation's fixed step. */
#pragma once

#include "renderer/effects/paint/dab.h"
#include "renderer/effects/paint/wet.h"

enum {
    TP_STEPS_PER_SECOND = 60
};

#define TP_STEP_SECONDS (1.0F / TP_STEPS_PER_SECOND)

/* A shot that hit a slime, which feels it in the next step. */
struct tp_strike {
    int step;
    size_t slime;
    enum tp_gun_kind kind;
    struct tp_ink ink;
};

struct tp_strikes {
    struct tp_strike *items;
    size_t count, room;
};

/* Something that met a liquid. */
struct tp_dive {
    struct tp_plunge plunge;
    bool stains;
    struct tp_ink ink;
};

struct tp_dives {
    struct tp_dive *items;
    size_t count, room;
};

/* What slimes and guns work with as they move from step `index - 1` to step `index`. */
struct tp_tick {
    const struct tp_paint_scene *scene;
    const struct tp_space *space; /* at the step's time */
    int index;
    const struct tp_liquids *liquids;
    struct tp_dabs *dabs;       /* takes the paint that they leave */
    struct tp_dives *dives;     /* likewise */
    struct tp_strikes *strikes; /* of all the steps on record, in order */
};

static inline double tp_tick_time(int index)
{
    return (double)index / TP_STEPS_PER_SECOND;
}
