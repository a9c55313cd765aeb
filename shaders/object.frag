// Shades a part of a body.
#include "light.glsl"
#include "surface.glsl"
#include "underwater.glsl"
#ifdef PAINTED
#include "paint.glsl"
#endif

uniform vec3 u_emission;

void main()
{
    vec4 color = surface_color();
    vec3 normal = surface_normal();
    float sun = sunlight();
#if defined(TOON)
    color.rgb *= light_on(normal, toon_exposure(normal) * sun);
#elif !defined(UNLIT)
    color.rgb *= light_on(normal, lambert_exposure(normal) * sun);
#endif
    color.rgb += u_emission;
#ifdef PAINTED
    color = painted(color, v_position, normal, sun);
#endif
    color.rgb = seen_under_water(color.rgb, v_position, normal, sun);
#ifdef BLENDED
    frag_color = vec4(saturate(color.rgb) * color.a, color.a);
#else
    frag_color = vec4(color.rgb, 1.0);
#endif
}
