// Smooth light.
#include "diffuse.glsl"

#ifdef FRAGMENT_STAGE
// The bow stands in for the sRGB curve above ambient light.
float exposure_of(vec3 normal)
{
    const float BOW = 0.4;
    float facing = saturate(dot(normal, u_to_sun));
    return facing + BOW * facing * (1.0 - facing);
}

float lamp_exposure(float facing)
{
    return saturate(facing);
}
#endif
