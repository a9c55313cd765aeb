// Rings that travel out from every waterline, a solid outline, and large ripples in open water.
#include "foam.glsl"
#include "waves.glsl"

uniform vec4 u_ripple_color;
uniform HIGHP vec4 u_rings;         // how many, their phase, the threshold, and the outline's width
uniform HIGHP vec3 u_ripple_noise;  // breakup, wobble in turns, and the level of open veins
uniform float u_ring_spacing;       // in metres
uniform HIGHP vec3 u_marble_tiling; // the scroll, and tiles a metre

// Rings keep their thickness up to this share of the reach, and then thin to nothing.
const float THINNING_START = 0.35;
const float CREST_SLOPE = 3.5; // the wave's change in a turn, at its rate at a ring's edge

void add_ripples(inout Layers layers, Shore shore, float pixel_metres)
{
    vec4 texel = texture(u_noise, v_ripple_uvs.xy);
    float marble = texel.a;
    vec2 bend = distortion_in(texel);
    float reaches = saturate(shore.reaches);
    float cover = 0.0;

#if defined(STILL_FIELD) || defined(MOVING_FIELD)
    float turns = reaches * (u_rings.x + bend.x * u_ripple_noise.y) - u_rings.y;
    float wave = rough_cosine(turns) - marble * marble * u_ripple_noise.x;
    float thinning = saturate((reaches - THINNING_START) / (1.0 - THINNING_START));
    float crest = wave - mix(u_rings.z, 1.02, thinning * thinning);
    float pixels_a_metre = 1.0 / pixel_metres;
    float resolved = 0.3 * u_ring_spacing * pixels_a_metre - 0.6;
    float strength = saturate(min(resolved, (1.0 - reaches) * 20.0));
    float rings = smooth_sign(crest, CREST_SLOPE * pixel_metres / u_ring_spacing) * strength;
    float outline_pixels = u_rings.w * pixels_a_metre;
    float outline = saturate(outline_pixels - shore.metres * pixels_a_metre + 0.5) *
                    saturate(outline_pixels * 2.0);
    cover = max(rings, outline);
#endif
#ifdef OPEN_WATER
    float vein = marble + bend.y * 1.2 - u_ripple_noise.z;
    float tiles = pixel_metres * u_marble_tiling.z;
    cover = max(cover, 0.5 * smooth_sign(vein, tiles * NOISE_SLOPE) *
                           saturate(reaches * 4.0 - 3.0) * saturate(1.5 - tiles * 150.0));
#endif
    lay_under(layers, u_ripple_color, cover);
}
