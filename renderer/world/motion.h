/* Keyframes, evaluated. */
#pragma once

#include "renderer/scene/track.h"

/* A channel's value at `time`; `plain` if no keyframe sets it. */
vec3s tp_track_sample(const struct tp_track *track, enum tp_channel channel, double time,
                      vec3s plain);
void tp_track_hash(const struct tp_track *track, struct tp_hasher *hasher);
