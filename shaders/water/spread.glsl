// Stores a value from 0 to 1 as the mean of several 8-bit channels, which fill one after another.
// Unlike digits, this survives filtering, and it needs no float targets.
#include "common.glsl"

HIGHP vec4 spread(HIGHP float value, float channels)
{
    return saturate(value * channels - vec4(0.0, 1.0, 2.0, 3.0));
}

// With a blurred field, the distance has two channels and the blur has the other two.
#ifdef BLUR_FIELD
const float DISTANCE_CHANNELS = 2.0;
const vec4 DISTANCE_WEIGHTS = vec4(0.5, 0.5, 0.0, 0.0);
#else
const float DISTANCE_CHANNELS = 4.0;
const vec4 DISTANCE_WEIGHTS = vec4(0.25);
#endif
