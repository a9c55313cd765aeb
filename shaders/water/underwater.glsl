// What water does to the things in it: they take its caustics, and fade into its colour.
#include "common.glsl"

#ifdef VERTEX_STAGE
void underwater_layer(inout Vertex vertex) {}
#else
// As in water.frag, 16 bits would gain nothing here.
precision HIGHP float;

#include "murk.glsl"
#include "waves.glsl"

uniform vec4 u_water_haze; // a colour, and 1 / the depth at which it has taken over
uniform HIGHP sampler2D u_caustics;
uniform vec4 u_caustic_color;
uniform vec4 u_caustic_scroll; // of each of two layers, in tiles
uniform vec2 u_caustic_scales; // tiles a metre, and 1 / the depth at which they have faded
uniform vec3 u_hollow[4];      // the least of a rim along six axes, and then the most

const float SECOND_CAUSTIC_SCALE = 1.37;

// Whether the line of sight comes in over a hollow's rim, and so through no water.
bool is_seen_dry()
{
    const float COSINE = 0.8660254;
    vec3 way = to_eye(v_position);
    vec2 entry = v_position.xz + way.xz * (u_water_level - v_position.y) / max(way.y, 1e-4);
    entry = u_eye.w > 0.0 && u_eye.y < u_water_level ? u_eye.xz : entry;
    vec3 first = entry.x * vec3(1.0, COSINE, 0.5) + entry.y * vec3(0.0, 0.5, COSINE);
    vec3 second = entry.y * vec3(1.0, COSINE, 0.5) - entry.x * vec3(0.0, 0.5, COSINE);
    return first == clamp(first, u_hollow[0], u_hollow[2]) &&
           second == clamp(second, u_hollow[1], u_hollow[3]);
}

void underwater_layer(inout Surface surface)
{
    vec2 place = v_position.xz - u_water_rectangle.xy;
    vec2 inside = step(abs(place), u_water_rectangle.zw);
    float depth = max(u_water_level - v_position.y, 0.0) * inside.x * inside.y;
#ifdef HOLLOW
    depth *= float(!is_seen_dry());
#endif
#ifdef CAUSTICS
    vec2 uv = place * u_caustic_scales.x;
    float first = texture(u_caustics, uv + u_caustic_scroll.xy).r;
    float second = texture(u_caustics, uv.yx * SECOND_CAUSTIC_SCALE + u_caustic_scroll.zw).r;
    float net = ease(0.35, 1.0, 0.8 * first + 0.55 * second);
    float strength = saturate(depth * 6.0) * saturate(1.0 - depth * u_caustic_scales.y);
    surface.color.rgb += u_caustic_color.rgb * (u_caustic_color.a * net * strength * surface.sun *
                                                saturate(surface.normal.y));
#endif
#ifdef IMMERSED
    Sight sight = sight_of(v_position);
    if (sight.depth >= 0.0) {
        // Red goes first. What lies above the surface gets its murk from that.
        vec4 murk = murk_over(sight, distance(v_position, u_eye.xyz));
        float under = step(v_position.y, u_water_level + swell_height(v_position.xz));
        vec3 tinted = surface.color.rgb * mix(vec3(1.0), u_murk_colors[1].rgb, 0.3 + 0.6 * murk.a);
        surface.color.rgb = mix(surface.color.rgb, mix(tinted, murk.rgb, murk.a), under);
        return;
    }
#endif
    float clarity = saturate(1.0 - depth * u_water_haze.a);
    surface.color.rgb = mix(u_water_haze.rgb, surface.color.rgb, clarity * clarity);
}

precision TIERP float;
#endif
