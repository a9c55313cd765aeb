/* Which of a model's clips play, and when. The tables in animation.c explain each field. */
#pragma once

#include "common/field.h"

struct tp_playback {
    bool enabled;
    const char *clip;
    double start;
    double offset;
    double speed;
    bool loop;
    float weight;              /* of a `blend` */
    struct tp_playback *blend; /* of an animation */
};

extern const struct tp_table tp_animation_table;

/* The seconds into a clip of this duration, at the scene's `time`. */
float tp_playback_time(const struct tp_playback *playback, float duration, double time);
