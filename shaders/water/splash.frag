// A splash: on the surface, rings over a spreading stain; or in the air, a crown and its drops.
#include "display.glsl"

uniform sampler2D u_noise;
uniform vec4 u_color;
uniform vec4 u_water_color;
uniform vec3 u_splash_light;
uniform HIGHP vec4 u_area; // the water's least X and Z, and its greatest
varying HIGHP vec3 v_position;
varying HIGHP vec4 v_shape; // a place on the part; the share of its life that has passed; and below
varying vec4 v_stain;
varying HIGHP vec2 v_sizes; // the radii of what fell and of its stain, as shares of the first ring's

const float SOFTNESS = 0.06; // of edges, on a device that cannot measure a pixel

#ifdef IN_AIR
// `v_shape.w` is 0 on the crown, whose place is its turn and height, and 1 on a drop.
vec4 splash()
{
    const float POINTS = 9.0;
    HIGHP float point = abs(fract(v_shape.x * POINTS) * 2.0 - 1.0);
    HIGHP float stature = 0.8 + 0.2 * sin(TAU * (v_shape.x * 4.0)) * sin(TAU * v_shape.x + 1.0);
    HIGHP float crown = stature * mix(0.45, 1.0, point * point) - v_shape.y;
    HIGHP float drop = 1.0 - length(vec2(v_shape.x * (1.3 - 0.3 * v_shape.y), v_shape.y));
    float cover = smooth_sign(mix(crown, drop, v_shape.w), SOFTNESS);
    float foam = larger(smooth_sign(0.24 - crown, SOFTNESS), v_shape.w);
    vec3 body = mix(mix(u_water_color.rgb, u_color.rgb, 0.45), v_stain.rgb, v_stain.a);
    vec3 tip = mix(u_color.rgb, v_stain.rgb, v_stain.a * v_shape.w);
    return vec4(mix(body, tip, foam), 1.0) * (cover * u_color.a * mix(0.8, 1.0, foam));
}
#else
// The first ring lies at 1 from the centre, and `v_shape.w` is a random number.
vec4 splash()
{
    const float RINGS = 3.0;
    HIGHP float radius = length(v_shape.xy);
    HIGHP float age = saturate(v_shape.z);
    HIGHP float grain = texture(u_noise, v_shape.xy * 0.16 + v_shape.w).r - 0.5;
    HIGHP float billow = texture(u_noise, v_shape.xy / v_sizes.y * 0.09 - v_shape.w).r - 0.5;

    float cloud = 1.0 - radius / v_sizes.y + billow * 1.3;
    float density = 0.55 * ease(-0.1, 0.15, cloud) + 0.35 * ease(0.25, 0.5, cloud);
    vec4 color = lay_over(vec4(0.0), v_stain, density * saturate(6.0 - 4.0 * radius / v_sizes.y));

    // Each ring is thinner than the one before it, and all thin out and break as they age.
    HIGHP float behind = (1.0 - radius) / (1.0 - 0.5 * v_sizes.x) * (RINGS + 1.0);
    HIGHP float width = (0.3 - 0.06 * behind) * (1.0 - age) + grain * (0.15 + 0.5 * age) - 0.05 * age;
    HIGHP float in_ring = width * 0.7 - abs(fract(behind + 0.25) - 0.5);
    HIGHP float in_froth = min(1.0 - 2.6 * age - radius / v_sizes.x * 0.6 + billow * 1.6,
                               0.92 - radius + billow * 0.35);
    float rings = smooth_sign(in_ring, SOFTNESS) * step(-0.25, behind) * step(behind, RINGS - 0.25);
    float froth = smooth_sign(in_froth, SOFTNESS);
    color = lay_over(color, u_color, larger(rings, froth * (1.0 - v_stain.a)) * saturate(8.0 - 8.0 * age));
    HIGHP vec2 inside = step(u_area.xy, v_position.xz) * step(v_position.xz, u_area.zw);
    return color * inside.x * inside.y;
}
#endif

void main()
{
    vec4 color = splash();
    frag_color = vec4(displayed(color.rgb / larger(color.a, 1e-2) * u_splash_light, v_position), 1.0) * color.a;
}
