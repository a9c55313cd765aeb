// What happens to a colour on its way to the eye: fog, exposure and tone mapping. All are in sRGB.
#include "camera.glsl"
#include "color.glsl"
#include "common.glsl"

uniform vec4 u_fog_color;
uniform HIGHP vec2 u_fog_span; // its start, and 1 / the metres from there to its end
uniform HIGHP float u_exposure;

const float BRIGHTEST = 200.0; // about 290,000 in linear light, and well within a half float

float fog_at(HIGHP vec3 position)
{
#if defined(FOG) && !defined(NO_FOG)
    HIGHP float metres = mix(depth_of(position), length(to_eye(position)), u_eye.w);
    return u_fog_color.a * saturate((metres - u_fog_span.x) * u_fog_span.y);
#else
    return 0.0;
#endif
}

// Khronos PBR Neutral, which leaves the colours of matt things alone until they near white.
HIGHP vec3 neutral(HIGHP vec3 light)
{
    const float FRESNEL = 0.04;
    const float KNEE = 0.8 - FRESNEL;
    const float BLEACHING = 0.15;
    HIGHP float least = min(min(light.r, light.g), min(light.b, 2.0 * FRESNEL));
    light -= least - least * least / (4.0 * FRESNEL);
    HIGHP float peak = max(max(light.r, light.g), max(light.b, KNEE));
    HIGHP float bent = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(bent), light * bent / peak, 1.0 / (BLEACHING * (peak - bent) + 1.0));
}

// Narkowicz's fit of the ACES curve, at ACES's own exposure.
HIGHP vec3 aces(HIGHP vec3 light)
{
    light *= 0.6;
    return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
}

vec3 tonemapped(vec3 color)
{
#ifdef TONEMAP
    HIGHP vec3 light = to_linear(clamp(color, 0.0, BRIGHTEST)) * u_exposure;
#if defined(NEUTRAL_TONEMAP)
    light = neutral(light);
#elif defined(ACES_TONEMAP)
    light = aces(light);
#endif
    color = to_srgb(light);
#endif
    return color;
}

vec3 displayed(vec3 color, HIGHP vec3 position)
{
#ifdef FOG
    color = mix(color, u_fog_color.rgb, fog_at(position));
#endif
#ifdef HDR
    color = clamp(color, 0.0, BRIGHTEST);
#elif defined(TONEMAPPED_LATER)
    color /= larger(larger(color.r, color.g), larger(color.b, 1.0)); // clipping would turn its hue
#endif
    return tonemapped(color);
}
