// The light from all round, in linear light: a panorama's, or else the ambient colours'.
#include "common.glsl"

uniform TIERP vec3 u_linear_light[3]; // the sun, and the ambient light from above and from below

#ifdef ENVIRONMENT
uniform HIGHP vec3 u_harmonics[9];
uniform HIGHP vec3 u_environment; // the cosine and the sine of its turn, and its intensity

HIGHP vec3 in_panorama(HIGHP vec3 way)
{
    return vec3(u_environment.x * way.x - u_environment.y * way.z, way.y,
                u_environment.y * way.x + u_environment.x * way.z);
}
#endif

// What a white matt surface shows.
vec3 ambient_light(vec3 normal)
{
#ifdef ENVIRONMENT
    HIGHP vec3 n = in_panorama(normal);
    HIGHP vec3 light = u_harmonics[0] + u_harmonics[1] * n.x + u_harmonics[2] * n.y +
                       u_harmonics[3] * n.z + u_harmonics[4] * (n.x * n.y) +
                       u_harmonics[5] * (n.y * n.z) + u_harmonics[6] * (n.z * n.x) +
                       u_harmonics[7] * (3.0 * n.y * n.y - 1.0) +
                       u_harmonics[8] * (n.x * n.x - n.z * n.z);
    return max(light, 0.0) * u_environment.z;
#else
    return mix(u_linear_light[2], u_linear_light[1], normal.y * 0.5 + 0.5);
#endif
}

#ifdef FRAGMENT_STAGE
uniform HIGHP sampler2D u_sharp_environment;
uniform HIGHP sampler2D u_rough_environment;

// As in panorama.c. A texel is the square root of its light, over a multiplier in alpha.
const float CODE_RANGE = 16.0;
const float ROUGH_LEVELS = 4.0;
const float ROUGH_ROWS = 64.0;

HIGHP vec3 decoded(HIGHP vec4 texel)
{
    HIGHP vec3 root = texel.rgb * texel.a * CODE_RANGE;
    return root * root;
}

// What a white metal shows, where a mirror would show what lies in `direction`.
vec3 reflected_light(HIGHP vec3 direction, float roughness)
{
#ifdef ENVIRONMENT
    HIGHP vec3 way = in_panorama(direction);
    HIGHP vec2 uv = vec2(atan(way.x, 1e-6 - way.z), 2.0 * acos(clamp(way.y, -1.0, 1.0))) / TAU;
    uv.x += 0.5;
    float level = smaller(floor(roughness * ROUGH_LEVELS), ROUGH_LEVELS - 1.0);
    HIGHP float row = level + clamp(uv.y, 0.5 / ROUGH_ROWS, 1.0 - 0.5 / ROUGH_ROWS);
    HIGHP vec4 sharp = texture(u_sharp_environment, uv);
    HIGHP vec4 smoother = texture(u_rough_environment, vec2(uv.x, (row - 1.0) / ROUGH_LEVELS));
    HIGHP vec4 rougher = texture(u_rough_environment, vec2(uv.x, row / ROUGH_LEVELS));
    return u_environment.z * mix(decoded(level < 0.5 ? sharp : smoother), decoded(rougher),
                                 roughness * ROUGH_LEVELS - level);
#else
    float blur = 0.05 + roughness;
    return mix(u_linear_light[2], u_linear_light[1], saturate(0.5 + 0.5 * direction.y / blur));
#endif
}
#endif
