// Point and spot lights, in linear light. LAMPS is how many a draw has room for.
#include "common.glsl"

#ifdef FRAGMENT_STAGE
struct Light {
    vec3 direction;    // towards it
    vec3 color;        // what a white matt surface shows, facing it at full strength
    float attenuation; // by distance, cone and shadow
    bool directional;
};

#ifdef LAMPS
// For each: its place and 1 / its range; its colour and the power of its fall with distance; the
// plane that gives its cone's fade; its number among the shadows, or -1, and its cone's tangent.
uniform HIGHP vec4 u_lamps[4 * LAMPS];
uniform int u_lamp_count;

// GLSL ES 1.00 needs a constant bound, and lets only a loop's own index choose a uniform.
#if __VERSION__ >= 300
#define EACH_LAMP(i) for (int i = 0; i < u_lamp_count; i++)
#else
#define EACH_LAMP(i) for (int i = 0; i < LAMPS; i++) if (i < u_lamp_count)
#endif
#define LAMP(i, p, n) lamp_at(u_lamps[4 * i], u_lamps[4 * i + 1], u_lamps[4 * i + 2], u_lamps[4 * i + 3], p, n)

#if defined(SPOT_SHADOWS) && __VERSION__ >= 300
uniform highp sampler2DShadow u_spot_map;
uniform highp mat4 u_to_spots[4];
uniform highp float u_spot_texel;

const float SPOT_LIFT = 2.0; // texels off the surface, which prevents acne

float spot_shadow(highp vec2 spot, highp vec3 position, vec3 normal, highp float metres)
{
    if (spot.x < 0.0)
        return 1.0;
    highp float lift = SPOT_LIFT * 4.0 * u_spot_texel * spot.y * metres;
    highp vec4 clip = u_to_spots[int(spot.x)] * vec4(position + normal * lift, 1.0);
    highp vec3 place = clamp(clip.xyz / clip.w, -1.0, 1.0) * 0.5 + 0.5;
    place.xy = 0.5 * (place.xy + vec2(mod(spot.x, 2.0), floor(spot.x / 2.0)));
    highp vec3 tap = vec3(0.6, 0.3, 0.0) * u_spot_texel;
    return 0.5 * (textureLod(u_spot_map, place + tap, 0.0) + textureLod(u_spot_map, place - tap, 0.0));
}
#else
#define spot_shadow(spot, position, normal, metres) 1.0
#endif

Light lamp_at(HIGHP vec4 place, HIGHP vec4 color, HIGHP vec4 cone, HIGHP vec4 spot,
              HIGHP vec3 position, vec3 normal)
{
    const float NEAREST = 0.05; // metres, within which it gets no brighter
    HIGHP vec3 way = place.xyz - position;
    HIGHP float metres = max(length(way), 1e-4);
    way /= metres;
    HIGHP float share = metres * place.w * metres * place.w;
    HIGHP float window = max(1.0 - share * share, 0.0);
    HIGHP float inside = clamp(dot(cone.xyz, way) + cone.w, 0.0, 1.0);
    HIGHP float fall = window * window * pow(max(metres, NEAREST), -color.w);
    return Light(way, color.rgb, fall * inside * inside * spot_shadow(spot.xy, position, normal, metres), false);
}
#endif

// Adds linear light to light in sRGB. A gamma of 2 is near enough for that.
vec3 with_lamplight(HIGHP vec3 light, HIGHP vec3 lamplight)
{
    return sqrt(light * light + lamplight);
}
#endif
