// A swell of three sines, one in each component.
#include "common.glsl"

uniform HIGHP vec3 u_swell_turns[3];  // a metre along X and along Z, and at the origin
uniform HIGHP vec3 u_swell_heights;
uniform HIGHP vec3 u_swell_slopes[2]; // along X and Z, which each sum to about 1

HIGHP vec3 swell_turns(HIGHP vec2 place)
{
    return u_swell_turns[0] * place.x + (u_swell_turns[1] * place.y + u_swell_turns[2]);
}

HIGHP float swell_height(HIGHP vec2 place)
{
    return dot(u_swell_heights, sin(TAU * fract(swell_turns(place))));
}

const float COSINE_BOW = 0.548;

// The cosine of an angle in turns, to within 0.005, at a fraction of the cost.
float rough_cosine(HIGHP float turns)
{
    float zigzag = abs(fract(turns) * 4.0 - 2.0) - 1.0;
    return zigzag * (1.0 + COSINE_BOW - COSINE_BOW * zigzag * zigzag);
}

vec3 rough_cosine(HIGHP vec3 turns)
{
    vec3 zigzag = abs(fract(turns) * 4.0 - 2.0) - 1.0;
    return zigzag * (1.0 + COSINE_BOW - COSINE_BOW * zigzag * zigzag);
}

vec2 swell_slope(HIGHP vec2 place)
{
    vec3 cosines = rough_cosine(swell_turns(place));
    return vec2(dot(cosines, u_swell_slopes[0]), dot(cosines, u_swell_slopes[1]));
}
