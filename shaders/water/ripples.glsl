// Rings that travel out from every waterline, a solid outline, and large ripples in open water.
#include "foam.glsl"

uniform vec4 u_ripple_color;
uniform HIGHP vec4 u_rings;               // how many, their phase, the threshold, and the outline's width
uniform HIGHP vec3 u_ripple_noise;        // breakup, wobble and open water
uniform HIGHP vec3 u_marble_tiling; // the scroll, and tiles a metre

// Rings keep their thickness up to this share of the reach, and then thin to nothing.
const float THINNING_START = 0.35;

vec4 with_ripples(vec4 color, Shore shore, HIGHP float footprint)
{
    vec4 texel = texture(u_noise, v_marble_uv);
    HIGHP float marble = texel.a;
    HIGHP vec2 bend = distortion_in(texel);

    HIGHP float reaches = clamp(shore.reaches, 0.0, 1.0);
    HIGHP float bent = reaches * (1.0 + bend.x * u_ripple_noise.y * 4.0);
    HIGHP float wave = cos(TAU * (bent * u_rings.x - u_rings.y)) - marble * marble * u_ripple_noise.x;
    float thinning = saturate((reaches - THINNING_START) / (1.0 - THINNING_START));
    float ring_pixels = u_reach / (u_rings.x * footprint + 1e-3);
    HIGHP float rings = smooth_sign(wave - mix(u_rings.z, 1.02, thinning * thinning), 0.0) *
                  saturate(ring_pixels * 0.3 - 0.6) * saturate((1.0 - reaches) * 20.0);

    HIGHP float outline = saturate((u_rings.w - shore.metres) / footprint + 0.5) *
                    saturate(u_rings.w / footprint * 2.0);

    HIGHP float cover = max(rings, outline);
#ifdef OPEN_WATER
    HIGHP float vein = marble + bend.y * 1.2 - (1.25 - 0.75 * u_ripple_noise.z);
    cover = max(cover, 0.5 * smooth_sign(vein, 0.0) * saturate(reaches * 4.0 - 3.0) *
                           saturate(1.5 - footprint * u_marble_tiling.z * 150.0));
#endif
    return lay_over(color, u_ripple_color, cover);
}
