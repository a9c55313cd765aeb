// Shades a part of a body.
#include "light.glsl"
#include "surface.glsl"
#include "underwater.glsl"
#ifdef PAINTED
#include "paint.glsl"
#endif

uniform vec3 u_emission;
uniform HIGHP vec2 u_kept; // the side of a water's surface that this draw covers

vec3 light(vec3 normal, float exposure)
{
#ifdef DOUBLE_SIDED
    return light_on(normal, exposure);
#else
    return v_ambient + v_sun * exposure;
#endif
}

void main()
{
    vec4 color = surface_color();
    vec3 normal = surface_normal();
    float sun = sunlight();
#if defined(TOON)
    color.rgb *= light(normal, toon_exposure(normal) * sun);
#elif !defined(UNLIT)
    color.rgb *= light(normal, lambert_exposure(normal) * sun);
#endif
#ifdef EMISSIVE
    color.rgb += u_emission;
#endif
#ifdef PAINTED
    color = painted(color, v_position, normal, sun);
#endif
    color.rgb = seen_under_water(color.rgb, v_position, normal, sun);
#ifdef CUT
    if (u_kept.x * v_position.y + u_kept.y <= 0.0)
        discard;
#endif
#ifdef BLENDED
    frag_color = vec4(saturate(color.rgb) * color.a, color.a);
#else
    frag_color = vec4(color.rgb, 1.0);
#endif
}
