// What water does to the things in it: they take its caustics, and fade into its colour.
#include "common.glsl"

#ifdef VERTEX_STAGE
void underwater_layer(inout Vertex vertex) {}
#else
uniform HIGHP vec4 u_water_rectangle; // the centre in X and Z, and half the size
uniform HIGHP float u_water_level;
uniform vec4 u_water_haze; // a colour, and 1 / the depth at which it has taken over
uniform sampler2D u_caustics;
uniform vec4 u_caustic_color;
uniform HIGHP vec4 u_caustic_scroll; // of each of two layers, in tiles
uniform HIGHP vec2 u_caustic_scales; // tiles a metre, and 1 / the depth at which they have faded

const float SECOND_CAUSTIC_SCALE = 1.37;

void underwater_layer(inout Surface surface)
{
    HIGHP vec2 place = v_position.xz - u_water_rectangle.xy;
    HIGHP vec2 inside = step(abs(place), u_water_rectangle.zw);
    float depth = max(u_water_level - v_position.y, 0.0) * inside.x * inside.y;
#ifdef CAUSTICS
    HIGHP vec2 uv = place * u_caustic_scales.x;
    float first = texture(u_caustics, uv + u_caustic_scroll.xy).r;
    float second = texture(u_caustics, uv.yx * SECOND_CAUSTIC_SCALE + u_caustic_scroll.zw).r;
    float net = ease(0.35, 1.0, 0.8 * first + 0.55 * second);
    float strength = saturate(depth * 6.0) * saturate(1.0 - depth * u_caustic_scales.y);
    surface.color.rgb += u_caustic_color.rgb * (u_caustic_color.a * net * strength * surface.sun *
                                                saturate(surface.normal.y));
#endif
    float clarity = saturate(1.0 - depth * u_water_haze.a);
    surface.color.rgb = mix(u_water_haze.rgb, surface.color.rgb, clarity * clarity);
}
#endif
