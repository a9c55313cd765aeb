// Foam, spray and wakes: one drifting noise, cut at a level that falls towards an edge.
#include "maps.glsl"

uniform sampler2D u_noise; // noise, distortion in two channels, and marbling
uniform HIGHP vec4 u_noise_tiling; // tiles a metre, and the scroll
uniform HIGHP vec3 u_distortion;   // tiles a metre, the amount, and the gain of its texels
uniform vec2 u_cutoff;             // the level, and its softness
uniform vec4 u_foam_color;
uniform vec4 u_spray_color;
uniform sampler2D u_wake;
uniform vec4 u_wake_color;
uniform float u_churn;

// The tiles a pixel between which flecks fade out, before they are small enough to shimmer.
const float CLEAR_FOOTPRINT = 0.012;
const float LOST_FOOTPRINT = 0.045;

// From -1 to 1; a generated map has a standard deviation of 0.11.
vec2 distortion_in(vec4 texel)
{
    return (texel.gb * 2.0 - 1.0) * u_distortion.z;
}

struct Noise {
    vec2 distortion;
    float value;
    float detail; // 1 nearby, and 0 where a pixel is too large to show it
};

// `footprint` is the metres that a pixel covers along X and Z.
Noise drifting_noise(vec2 footprint)
{
    vec2 distortion = distortion_in(texture(u_noise, v_noise_uvs.zw));
    float value = texture(u_noise, v_noise_uvs.xy + distortion * u_distortion.y).r;
    vec2 tiles = footprint * u_noise_tiling.xy;
    float detail = 1.0 - ease(CLEAR_FOOTPRINT, LOST_FOOTPRINT, larger(tiles.x, tiles.y));
    return Noise(distortion, mix(0.5, value, saturate(detail * 3.0)), detail);
}

// `openness` is 0 at an edge, and 1 from where its foam ends.
vec4 with_foam(vec4 color, Noise noise, float openness)
{
    float excess = noise.value - u_cutoff.x * openness;
#ifdef VIEW_DEPTH
    // Depth jumps at silhouettes, and must not widen the edge there.
    HIGHP float value = noise.value;
    float cover = saturate(excess / max(fwidth(value), 2.0 * u_cutoff.y + 1e-3) + 0.5);
#else
    float cover = smooth_sign(excess, u_cutoff.y);
#endif
    vec4 spray = vec4(u_spray_color.rgb, u_spray_color.a * noise.detail);
    return lay_over(color, mix(u_foam_color, spray, ease(0.85, 1.0, openness)), cover);
}

vec4 with_wake(vec4 color, Noise noise)
{
    const float ARM_MIDDLE = 0.65;
    const float ARM_SHARPNESS = 3.6;
    const float LACE_TILES = 0.16; // a reach
    const float MILKINESS = 0.3;
    vec3 wake = texture(u_wake, v_wake_and_floor_uvs.xy).rgb;
    HIGHP vec2 uv = v_position.xz * (LACE_TILES / u_reach) + noise.distortion * 0.1;
    HIGHP float bubbles = texture(u_noise, uv + u_noise_tiling.zw).r - 0.5;
    float arms = 1.3 * wake.b - magnitude(wake.r - ARM_MIDDLE) * ARM_SHARPNESS - 1.8 * bubbles - 0.1;
    // Lace follows the noise's middle level, and thickens to solid foam right behind the body.
    float stirred = u_churn * wake.b * (1.0 - wake.g);
    float lace = 0.5 * stirred * stirred - abs(bubbles) - 0.012;
    float cover = max(smooth_sign(arms, 0.01), saturate(lace / max(fwidth(bubbles), 1e-3) + 0.5));
    float milk = MILKINESS * wake.b * saturate((1.0 - wake.r) * 3.0);
    return lay_over(color, u_wake_color, larger(cover * saturate(wake.b * 5.0), milk));
}
