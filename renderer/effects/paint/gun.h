/* How guns fire. Shots leave at exact times, fly in arcs, and paint or clean what they hit.
 * They end at a slime or a liquid too. */
#pragma once

#include "renderer/effects/paint/slime.h"

enum {
    TP_LONGEST_FLIGHT = 5 /* seconds, after which a shot is gone */
};

struct tp_arc {
    vec3s origin;
    vec3s velocity;
};

struct tp_shot {
    double fired;
    double landed; /* infinity until then; a frame may only compare it with its own time */
    struct tp_arc arc;
    vec3s position; /* where it landed */
    vec3s normal;
    struct tp_ink ink;
    uint32_t seed;
};

/* Every shot so far, in order, from which any earlier moment can be read. Zero is ready. */
struct tp_gun_log {
    TP_ARRAY(struct tp_shot) shots;
    size_t first_aloft;
    size_t burst; /* the next shot's, and its number there */
    int round;
};

/* Moves one log for each of the scene's guns. */
void tp_guns_step(const struct tp_tick *step, struct tp_gun_log *logs,
                  const struct tp_slime_state *slimes);
/* Adds all that their shots depend on. */
void tp_guns_hash(const struct tp_paint_scene *scene, struct tp_hasher *hasher);

/* The arc from the muzzle through the target at `time`, or the longest one towards it. */
struct tp_arc tp_gun_aim(const struct tp_paint_scene *scene, const struct tp_gun *gun, double time);
vec3s tp_arc_at(const struct tp_arc *arc, float gravity, float age);
/* Of its shot with this number, counted from 0. */
struct tp_ink tp_gun_ink(const struct tp_paint_scene *scene, const struct tp_gun *gun,
                         uint32_t number);
float tp_gun_rate(const struct tp_gun *gun);
bool tp_gun_is_firing(const struct tp_gun *gun, double time);
/* How many shots have left by `time`. */
size_t tp_shots_until(const struct tp_gun_log *log, double time);
