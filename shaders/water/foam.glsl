// Foam, spray and wakes: one drifting noise, cut at a level that falls towards an edge.
#include "layers.glsl"
#include "maps.glsl"

uniform sampler2D u_noise; // noise, distortion in two channels, and marbling
uniform HIGHP vec4 u_noise_tiling; // tiles a metre, and the scroll
uniform HIGHP vec3 u_distortion;   // tiles a metre, the amount, and the span of its texels
uniform vec2 u_cutoff;             // the level, and the least width of its edge
uniform vec4 u_foam_color;
uniform vec4 u_spray_color;
uniform sampler2D u_wake;
uniform vec4 u_wake_color;
uniform float u_churn;

// The tiles a pixel between which flecks fade out, before they are small enough to shimmer.
const float CLEAR_FOOTPRINT = 0.016;
const float LOST_FOOTPRINT = 0.041;
const float NOISE_SLOPE = 6.0; // its usual change across a tile, at the rate that it has at an edge

// From -1 to 1; a generated map has a standard deviation of 0.11.
vec2 distortion_in(vec4 texel)
{
    return (texel.gb - 0.5) * u_distortion.z;
}

struct Noise {
    vec2 distortion;
    float value;
    float detail; // 1 nearby, and 0 where a pixel is too large to show it
    float change; // an estimate of the value's, across a pixel
};

// `footprint` is the metres that a pixel covers along X and Z.
Noise drifting_noise(vec2 footprint)
{
    vec2 distortion = distortion_in(texture(u_noise, v_noise_uvs.zw));
    float value = texture(u_noise, v_noise_uvs.xy + distortion * u_distortion.y).r;
    float tiles = max(footprint.x * u_noise_tiling.x, footprint.y * u_noise_tiling.y);
    float detail = saturate((LOST_FOOTPRINT - tiles) / (LOST_FOOTPRINT - CLEAR_FOOTPRINT));
    return Noise(distortion, mix(0.5, value, saturate(detail * 3.0)), detail, tiles * NOISE_SLOPE);
}

// `openness` is 0 at an edge, and 1 from where its foam ends.
void add_foam(inout Layers layers, Noise noise, float openness)
{
    float excess = noise.value - u_cutoff.x * openness;
#ifdef VIEW_DEPTH
    // Depth jumps at silhouettes, and must not widen the edge there.
    float change = pixel_change(noise.value, noise.change);
#else
    float change = pixel_change(excess, noise.change);
#endif
    float cover = saturate(excess / max(change, u_cutoff.y) + 0.5);
    vec4 spray = vec4(u_spray_color.rgb, u_spray_color.a * noise.detail);
    lay_mix_under(layers, u_foam_color, spray, saturate((openness - 0.87) / 0.11), cover);
}

void add_wake(inout Layers layers, Noise noise, float pixel_metres)
{
    const float ARM_MIDDLE = 0.65;
    const float ARM_SHARPNESS = 3.6;
    const float ARM_SOFTNESS = 0.021;
    const float LACE_TILES = 0.16; // a reach
    const float MILKINESS = 0.3;
    vec3 wake = texture(u_wake, v_wake_and_floor_uvs.xy).rgb;
    float tiling = LACE_TILES * u_per_reach;
    vec2 uv = v_position.xz * tiling + noise.distortion * 0.1;
    float bubbles = texture(u_noise, uv + u_noise_tiling.zw).r - 0.5;
    float change = pixel_change(bubbles, pixel_metres * tiling * NOISE_SLOPE);
    float arms = 1.3 * wake.b - abs(wake.r - ARM_MIDDLE) * ARM_SHARPNESS - 1.8 * bubbles - 0.1;
    // Lace follows the noise's middle level, and thickens to solid foam right behind the body.
    float stirred = u_churn * wake.b * (1.0 - wake.g);
    float lace = 0.5 * stirred * stirred - abs(bubbles) - 0.012;
    float cover = max(edge_of(arms, max(pixel_change(arms, 4.0 * change), ARM_SOFTNESS)),
                      edge_of(lace, change));
    float milk = MILKINESS * wake.b * saturate((1.0 - wake.r) * 3.0);
    lay_under(layers, u_wake_color, max(cover * saturate(wake.b * 5.0), milk));
}
