// The sun, its shadows and the ambient light. Colours are sRGB throughout, as artists pick them.
#include "color.glsl"
#include "environment.glsl"
#include "lamps.glsl"

uniform HIGHP vec3 u_to_sun;
uniform HIGHP vec3 u_sun_color;
uniform HIGHP vec3 u_ambient_above;
uniform HIGHP vec3 u_ambient_below;
uniform HIGHP vec3 u_daylight; // what level ground gets, against the default light

#ifdef SHADOWS
uniform HIGHP mat4 u_to_light;
uniform HIGHP vec2 u_shadow_texel; // in metres, and in the map
varying HIGHP vec3 v_shadow;
#endif

HIGHP vec3 ambient_on(HIGHP vec3 normal)
{
#ifdef ENVIRONMENT
    return to_srgb(ambient_light(normal));
#else
    return mix(u_ambient_below, u_ambient_above, normal.y * 0.5 + 0.5);
#endif
}

// The sun fills what the ambient light leaves, so that a white sun shows a surface's own colour.
HIGHP vec3 sun_over(HIGHP vec3 ambient)
{
    return saturate(1.0 - ambient) * u_sun_color;
}

#ifdef VERTEX_STAGE

// A surface looks up its shadow from this many texels above itself, which prevents acne.
const float SHADOW_LIFT = 1.4;

void place_shadow(vec3 position, vec3 normal)
{
#ifdef SHADOWS
    vec3 lifted = position + normal * u_shadow_texel.x * SHADOW_LIFT;
    v_shadow = (u_to_light * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
#endif
}

#else

#ifdef SHADOWS
#if __VERSION__ >= 300
uniform highp sampler2DShadow u_shadow_map;
#else
uniform HIGHP sampler2D u_shadow_map;
#endif

HIGHP float shadow_tap(HIGHP vec2 texels)
{
    HIGHP vec3 place = vec3(v_shadow.xy + texels * u_shadow_texel.y, min(v_shadow.z, 1.0));
#if __VERSION__ >= 300
    return texture(u_shadow_map, place);
#else
    return step(place.z, texture(u_shadow_map, place.xy).r);
#endif
}
#endif

// 1 in the open, and 0 in a shadow. Where shadows are faint, half the filter does.
float sunlight()
{
#if defined(SHADOWS) && defined(FILTERED_SHADOWS) && defined(FAINT_SHADOWS)
    return 0.5 * (shadow_tap(vec2(0.6, 0.4)) + shadow_tap(vec2(-0.6, -0.4)));
#elif defined(SHADOWS) && defined(FILTERED_SHADOWS)
    const vec2 TAP = vec2(1.0, 0.45);
    return 0.25 * (shadow_tap(TAP) + shadow_tap(-TAP) + shadow_tap(vec2(-TAP.y, TAP.x)) +
                   shadow_tap(vec2(TAP.y, -TAP.x)));
#elif defined(SHADOWS)
    return saturate(shadow_tap(vec2(0.0)) * 3.0 - 1.0);
#else
    return 1.0;
#endif
}

vec3 light_on(vec3 normal, float exposure)
{
    vec3 ambient = ambient_on(normal);
    return ambient + sun_over(ambient) * exposure;
}

#endif
