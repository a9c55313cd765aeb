// Rings that travel out from every waterline, a solid outline, and large ripples in open water.
#include "foam.glsl"

uniform vec4 u_ripple_color;
uniform vec4 u_rings;               // how many, their phase, the threshold, and the outline's width
uniform vec3 u_ripple_noise;        // breakup, wobble and open water
uniform HIGHP vec3 u_marble_tiling; // the scroll, and tiles a metre

// Rings keep their thickness up to this share of the reach, and then thin to nothing.
const float THINNING_START = 0.35;

vec4 with_ripples(vec4 color, Shore shore, HIGHP float footprint)
{
    vec4 texel = texture(u_noise, v_position.xz * u_marble_tiling.z + u_marble_tiling.xy);
    float marble = texel.a;
    vec2 bend = distortion_in(texel);

    HIGHP float reaches = clamp(shore.reaches, 0.0, 1.0);
    HIGHP float bent = reaches * (1.0 + bend.x * u_ripple_noise.y * 4.0);
    HIGHP float wave = cos(TAU * (bent * u_rings.x - u_rings.y)) - marble * marble * u_ripple_noise.x;
    float thinning = saturate((reaches - THINNING_START) / (1.0 - THINNING_START));
    float ring_pixels = u_reach / (u_rings.x * footprint + 1e-3);
    float rings = smooth_sign(wave - mix(u_rings.z, 1.02, thinning * thinning), 0.0) *
                  saturate(ring_pixels * 0.3 - 0.6) * saturate((1.0 - reaches) * 20.0);

    float outline = saturate((u_rings.w - shore.metres) / footprint + 0.5) *
                    saturate(u_rings.w / footprint * 2.0);

    float vein = marble + bend.y * 1.2 - mix(1.25, 0.5, u_ripple_noise.z);
    float open = smooth_sign(vein, 0.0) * saturate(reaches * 4.0 - 3.0) *
                 saturate(u_ripple_noise.z * 20.0) *
                 saturate(1.5 - footprint * u_marble_tiling.z * 150.0);
    return lay_over(color, u_ripple_color, larger(larger(rings, outline), open * 0.5));
}
