// A swell of three sines.
#include "common.glsl"

uniform HIGHP vec4 u_sines[3]; // cycles a metre along X and Z, the phase, and the share of height
uniform HIGHP vec3 u_waves;    // height, length and shading

// The height, and the slope along X and Z; each from about -1 to 1.
vec3 swell(HIGHP vec2 place)
{
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 3; i++) {
        float angle = TAU * fract(dot(u_sines[i].xy, place) - u_sines[i].z);
        sum += u_sines[i].w * vec3(sin(angle), cos(angle) * u_sines[i].xy * u_waves.y);
    }
    return sum;
}
