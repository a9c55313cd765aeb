/* How slimes behave. At random intervals they turn and jump; they jump off walls, fall, and paint
 * what they touch. They float or sink, take the colour of paint, and shrink under water guns. */
#pragma once

#include "renderer/effects/paint/tick.h"

/* A slime's centre keeps this many radii from surfaces, so that its body squashes against them. */
#define TP_SLIME_CORE 0.66F

/* Plain data, so that a copy is a checkpoint. Zero is a slime that has not yet appeared. */
struct tp_slime_state {
    bool present;
    bool has_painted;
    vec3s position;
    vec3s velocity;
    vec3s carry;   /* how far the ground will take it in the next step */
    vec3s painted; /* where it last left paint */
    vec3s heading; /* level, of length 1 */
    float yaw;     /* radians from +Z towards +X; it turns after the heading */
    float stretch; /* a spring: above 0 it is tall, and below 0 squat */
    float stretch_speed;
    struct tp_ink ink;
    float shrunk;        /* the share of its radius that it has lost */
    int soakings;        /* shots of water so far */
    int popped;          /* the step in which it did, or 0 */
    size_t strikes_seen; /* of the tick's list */
    int steps_aloft;
    int next_turn; /* steps */
    int next_jump;
    uint32_t draws; /* random numbers used so far */
};

/* Moves one state for each of the scene's slimes. */
void tp_slimes_step(const struct tp_tick *step, struct tp_slime_state *states);
/* Adds all that their moves and their paint depend on. */
void tp_slimes_hash(const struct tp_paint_scene *scene, struct tp_hasher *hasher);

uint32_t tp_slime_seed(const struct tp_paint_scene *scene, const struct tp_slime *slime);
float tp_slime_radius(const struct tp_slime *slime, const struct tp_slime_state *state);
