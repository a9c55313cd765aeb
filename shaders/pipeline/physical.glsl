// For materials that work in linear light. One defines take_light, and calls gather_lights.
#include "camera.glsl"
#include "color.glsl"
#include "lamps.glsl"
#include "light.glsl"

#ifdef FRAGMENT_STAGE
const float SMOOTHEST = 0.06; // roughness below which a light's glint would fall between pixels

void take_light(Light light);

void gather_lights(HIGHP vec3 position, vec3 normal, float sun)
{
    take_light(Light(u_to_sun, u_linear_light[0], sun, true));
#ifdef LAMPS
    EACH_LAMP(i) take_light(LAMP(i, position, normal));
#endif
}

// GGX's distribution times Smith's correlated visibility, times pi: a white metal's glint, to be
// scaled by a Light's colour and the cosine towards it. The sine comes from a cross product, since
// mediump has no cosines this near 1.
HIGHP float ggx(vec3 normal, vec3 view, vec3 to_light, float roughness)
{
    HIGHP float alpha = larger(roughness, SMOOTHEST) * larger(roughness, SMOOTHEST);
    HIGHP vec3 halfway = view + to_light;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-6));
    HIGHP vec3 tilt = cross(normal, halfway);
    HIGHP float level = alpha * dot(normal, halfway);
    HIGHP float root = alpha / (dot(tilt, tilt) + level * level);
    HIGHP vec2 cosines = clamp(vec2(dot(normal, view), dot(normal, to_light)), 1e-3, 1.0);
    HIGHP vec2 masks = sqrt(mix(cosines * cosines, vec2(1.0), alpha * alpha));
    return min(root * root * 0.5 / dot(cosines.yx, masks), 6e4);
}

// Schlick's share of the way from a surface's reflectance head on to that at a grazing angle.
float grazing_share(float cosine)
{
    float rest = saturate(1.0 - cosine);
    return rest * rest * rest * rest * rest;
}

// How much of reflected_light a surface gives back: x times its reflectance head on, plus y. It is
// Karis's fit of the split sum.
vec2 environment_response(float cosine, float roughness)
{
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = smaller(r.x * r.x, exp2(-9.28 * saturate(cosine))) * r.x + r.y;
    return vec2(-1.04, 1.04) * edge + r.zw;
}

// Up to 1, a fit of two square roots is within 0.11 of a byte's step, at a fraction of pow's cost.
HIGHP vec3 encoded(HIGHP vec3 light)
{
#if defined(HDR) || defined(TONEMAP)
    return to_srgb(light);
#else
    light = clamp(light, 0.0, 4.0);
    HIGHP vec3 root = sqrt(light);
    HIGHP vec3 curve = 0.827721 * root + 0.302101 * sqrt(root) - 0.052260 * light - 0.077562;
    return mix(12.92 * light, curve, step(0.0031308, light));
#endif
}
#endif
