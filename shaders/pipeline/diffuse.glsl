// What toon and lambert share: they differ only in how much of a light a surface takes.
#include "light.glsl"

#ifdef FRAGMENT_STAGE
float exposure_of(vec3 normal);
float lamp_exposure(float facing); // in linear light

void material_light(inout Surface surface)
{
    float exposure = exposure_of(surface.normal) * surface.sun;
#ifdef DOUBLE_SIDED
    vec3 light = light_on(surface.normal, exposure);
#else
    vec3 light = v_ambient + v_sun * exposure;
#endif
#ifdef LAMPS
    HIGHP vec3 lamplight = vec3(0.0);
    EACH_LAMP(i) {
        Light lamp = LAMP(i, v_position, surface.normal);
        lamplight += lamp.color * lamp.attenuation * lamp_exposure(dot(surface.normal, lamp.direction));
    }
    light = with_lamplight(light, lamplight);
#endif
    surface.color.rgb *= light;
    emit(surface);
}
#endif
