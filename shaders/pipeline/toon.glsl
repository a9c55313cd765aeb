// Banded light.
#include "diffuse.glsl"

#ifdef FRAGMENT_STAGE
// Two flat bands, with enough of a slope left to tell one facet from the next.
float exposure_of(vec3 normal)
{
    const float BRIGHT_BAND = 0.58;
    const float BAND_SOFTNESS = 0.012;
    const vec3 STARTS = vec3(0.04, BRIGHT_BAND - BAND_SOFTNESS, 0.0);
    const vec3 RATES = vec3(vec2(0.5 / BAND_SOFTNESS), 1.25);
    const vec3 SHARES = vec3(0.5, 0.25, 0.25);
    HIGHP float facing = dot(normal, u_to_sun);
    return dot(clamp((facing - STARTS) * RATES, 0.0, 1.0), SHARES);
}

// A hard edge, and half a slope, so that a pool of light is round and soft.
float lamp_exposure(float facing)
{
    return saturate(facing * 25.0 - 0.5) * (0.35 + 0.65 * facing);
}
#endif
