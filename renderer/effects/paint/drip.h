/* Fresh paint that runs down a steep surface, slows, and stops. Each run is a line of small dabs.
 */
#pragma once

#include "renderer/effects/paint/dab.h"
#include "renderer/world/query.h"

struct tp_trickle {
    size_t body; /* in the world's list */
    vec3s head;  /* in the body's space, just off its surface */
    double start;
    float duration;
    float length; /* metres */
    float gone;   /* likewise */
    float radius;
    struct tp_ink ink;
};

struct tp_trickles {
    struct tp_trickle *items;
    size_t count, room;
};

/* All of these need `space` at the time in question. */
void tp_trickles_start(struct tp_trickles *runs, const struct tp_drips *drips,
                       const struct tp_world *world, const struct tp_space *space,
                       const struct tp_dab *dab);
/* Ends those that a cleaning dab catches. */
void tp_trickles_stop(struct tp_trickles *runs, const struct tp_world *world,
                      const struct tp_dab *dab);
/* Moves a run on to the space's time, and adds the dabs that it leaves. False once it has ended. */
bool tp_trickle_flow(struct tp_trickle *run, const struct tp_world *world,
                     const struct tp_space *space, struct tp_dabs *dabs);
