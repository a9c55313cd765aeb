// What a camera that is in the water looks through. Each ray starts at the lens, which is the near
// plane, so one that the surface crosses sees both sides.
#include "camera.glsl"
#include "common.glsl"

uniform HIGHP vec4 u_water_rectangle; // the centre in X and Z, and half the size
uniform HIGHP float u_water_level;
uniform HIGHP vec4 u_lens_heights[2]; // of the surface over the eye, at even steps across the lens
uniform HIGHP vec4 u_lens_line;       // the first step's place from the eye, and steps a metre
uniform HIGHP vec2 u_lens_slope;      // of the surface, away from that line
uniform vec4 u_murk_colors[2];        // deep and shallow
uniform HIGHP float u_murk_density;

struct Sight {
    HIGHP vec3 way;
    HIGHP float depth;  // of its start; negative in the air
    HIGHP float metres; // to the water's edge
};

HIGHP float depth_at(HIGHP vec3 lens)
{
    HIGHP vec2 place = lens.xz - u_lens_line.xy;
    HIGHP vec4 steps = dot(place, u_lens_line.zw) - vec4(0.0, 1.0, 2.0, 3.0);
    return dot(max(1.0 - abs(steps), 0.0), u_lens_heights[0]) + dot(place, u_lens_slope) +
           dot(max(1.0 - abs(steps - 4.0), 0.0), u_lens_heights[1]) - lens.y;
}

Sight sight_of(HIGHP vec3 position)
{
    HIGHP vec3 ray = position - u_eye.xyz;
    HIGHP vec3 lens = ray * (u_depth_range.x / depth_of(position));
    HIGHP vec3 way = normalize(lens);
    HIGHP vec2 ahead = u_water_rectangle.zw + sign(way.xz) * (u_water_rectangle.xy - u_eye.xz);
    ahead /= max(abs(way.xz), 1e-4);
    return Sight(way, depth_at(lens), min(ahead.x, ahead.y));
}

// Light comes from above, so the water is brightest looking up.
vec3 murk_color(float upward)
{
    vec3 deep = u_murk_colors[0].rgb;
    return mix(deep * vec3(0.4, 0.55, 0.65), mix(deep, u_murk_colors[1].rgb, 0.85), ease(-0.7, 0.55, upward));
}

// A straight colour, with how much of what lies `metres` away it hides.
vec4 murk_over(Sight sight, HIGHP float metres)
{
    float hidden = 1.0 - exp(-min(metres, sight.metres) * u_murk_density);
    return vec4(murk_color(sight.way.y), hidden * step(0.0, sight.depth));
}
