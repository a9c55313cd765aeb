// What toon and lambert share: they differ only in how much of the sun a surface takes.
#include "light.glsl"

#ifdef FRAGMENT_STAGE
float exposure_of(vec3 normal);

void material_light(inout Surface surface)
{
    float exposure = exposure_of(surface.normal) * surface.sun;
#ifdef DOUBLE_SIDED
    surface.color.rgb *= light_on(surface.normal, exposure);
#else
    surface.color.rgb *= v_ambient + v_sun * exposure;
#endif
    emit(surface);
}
#endif
