/* The history of a scene's strokes, slimes and guns. It stays in the cache and only ever grows, so
 * playing forward costs the new steps, and any earlier moment reads the same as it first did. */
#pragma once

#include "renderer/effects/paint/gun.h"
#include "renderer/effects/paint/slime.h"

/* A slime between two steps. */
struct tp_slime_pose {
    const struct tp_slime *slime;
    vec3s position;
    vec3s velocity;
    float yaw;
    float stretch;
    float radius;
    struct tp_ink ink;
    double popped; /* the time at which it did */
};

/* The history as far as one time. Its pointers hold for the frame. */
struct tp_paint_moment {
    struct tp_digest key; /* of the whole history, whatever the time */
    double time;
    struct tp_dabs stroke_dabs;
    struct tp_dabs simulated_dabs;
    struct tp_slime_pose slimes[TP_MAX_SLIMES]; /* those that are present */
    size_t slime_count;
    struct tp_slime_pose popped[TP_MAX_SLIMES]; /* as they last were */
    size_t popped_count;
    const struct tp_dives *dives;  /* they may run past the time */
    const struct tp_gun_log *guns; /* one for each gun; they may run past the time */
    int steps_taken;               /* to get here */
};

/* Finds the moment at the world's time, and leaves `space` there. */
bool tp_simulate(const struct tp_paint_scene *scene, const struct tp_world *world,
                 struct tp_space *space, struct tp_paint_moment *moment, struct tp_error *error);
