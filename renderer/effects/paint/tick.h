/* The simulation's fixed step. */
#pragma once

#include "renderer/effects/paint/dab.h"
#include "renderer/world/query.h"

enum {
    TP_STEPS_PER_SECOND = 60
};

#define TP_STEP_SECONDS (1.0F / TP_STEPS_PER_SECOND)

/* What slimes and guns work with as they move from step `index - 1` to step `index`. */
struct tp_tick {
    const struct tp_paint_scene *scene;
    const struct tp_space *space; /* at the step's time */
    int index;
    struct tp_dabs *dabs; /* takes the paint that they leave */
};

static inline double tp_tick_time(int index)
{
    return (double)index / TP_STEPS_PER_SECOND;
}
