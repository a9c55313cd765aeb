// A jet of water: two layers of caustics race along it, both bent by the slime texture.
#ifdef FRAGMENT_STAGE
#include "slime.glsl"

uniform sampler2D u_stream_caustics;
uniform vec3 u_stream_scroll; // in tiles: the two layers, and the warp

const vec2 COARSE_SCALE = vec2(1.0, 0.5);
const vec2 FINE_SCALE = vec2(2.0, 0.9);
const vec2 WARP_SCALE = vec2(1.0, 0.4);
const float WARP = 0.16;

void material_light(inout Surface surface)
{
    vec2 warp_uv = v_uv * WARP_SCALE - vec2(0.0, u_stream_scroll.z);
    vec2 uv = v_uv + WARP * (texture(u_slime, warp_uv).rg * 2.0 - 1.0);
    float coarse = texture(u_stream_caustics, uv * COARSE_SCALE - vec2(0.0, u_stream_scroll.x)).r;
    float fine = texture(u_stream_caustics, uv * FINE_SCALE - vec2(0.0, u_stream_scroll.y)).r;

    vec3 normal = surface.normal;
    vec3 view = view_from(v_position);
    float edge = 1.0 - saturate(dot(normal, view));
    float foam = ease(0.55, 0.85, coarse + 0.5 * fine + 0.45 * edge * edge);
    vec3 water = shade_wet(marbled(v_color.rgb, fine), normal, view, 1.0, lamp_way(view));
    vec4 color = lay_over(vec4(water, 1.0) * v_color.a, vec4(light_on(normal, 1.0), 1.0), foam);
    surface.color = vec4(color.rgb / max(color.a, 1e-3), color.a);
}
#endif
