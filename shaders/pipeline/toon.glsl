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
#endif
