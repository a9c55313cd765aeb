// Paints or cleans the texels whose surface lies in a dab's shape. It runs twice, to subtract and
// to add, which between them take a maximum or a minimum. With FETCHES, one run does both.
//
// R is the mask, a soft field with its edge at 0.5. G is the hue. B is how near the texel lies to
// the edge of a hue, which lets paint.glsl place that edge between texels. In a scene
// with a palette, G and A are the colour's column and row there.

// On every tier, since one level's error in the mask is enough to move a glint.
precision HIGHP float;

#include "common.glsl"
#include "stamp.glsl"

uniform HIGHP sampler2D u_surface; // the height in two bytes, and the normal's X and Y
uniform HIGHP sampler2D u_splats;
uniform vec2 u_step; // 1 when cleaning; 1 in the second draw

// As in splat.h.
const float SPLAT_EXTENT = 1.25;
const float SPLAT_RANGE = 0.5;
const float SPLAT_CELLS = 4.0;

const float TURNED_AWAY = 0.07;  // the cosine at which a surface takes no paint
const float TURN_SHARPNESS = 5.0;
const float HUE_MARGIN = 0.75;   // texels that the hue runs past the mask's edge
const float HUE_EDGE = 1.5;      // texels from its own edge over which B falls
const float SCRUB = 0.14;        // cleaning bites this much deeper, so it leaves no outline

// Positive inside. The shape is wrapped over the brush's ball, so it goes round corners
// unstretched.
float distance_in_shape(vec3 point)
{
    float radius = length(point);
    float inner = min(radius, SPLAT_EXTENT - 0.05);
    vec2 place = point.xy * (inner / max(length(point.xy), 1e-4));
    vec4 field = texture(u_splats, v_uv.zw + place / (2.0 * SPLAT_EXTENT * SPLAT_CELLS));
    return dot(field - 0.5, vec4(0.5 * SPLAT_RANGE)) - (radius - inner);
}

void main()
{
    vec4 surface = floor(texture(u_surface, v_uv.xy) * 255.0 + 0.5);
    float height = (surface.r + surface.g / 256.0) / 255.996;
    vec3 point = v_floor + v_rise * height;
    vec2 lean = (surface.ba - 128.0) / 127.0;
    vec3 normal = vec3(lean, sqrt(saturate(1.0 - dot(lean, lean))));
    vec3 travel = v_travel.xyz + vec3(0.0, 0.0, v_travel.w * height);
    float away = dot(normal, travel * inversesqrt(max(dot(travel, travel), 1e-4)));

    float inside = min(distance_in_shape(point), (TURNED_AWAY - away) * TURN_SHARPNESS);
    inside = min(inside, v_extra.x);
    float reached = step(0.5, surface.b) * step(point.z, v_ink.w) * step(away, 2.0 * TURNED_AWAY);
    float rims = inside / v_ink.y;
    float mask = saturate(0.5 + 0.5 * rims + SCRUB * u_step.x * saturate(2.0 + 2.0 * rims));
    mask = floor(mask * 255.0 + 0.5) / 255.0;

    float texels = inside / max(v_ink.z, 1e-3) + HUE_MARGIN;
    float covered = step(0.0, texels);
    float nearness = saturate(1.0 - abs(texels) / HUE_EDGE);
    nearness = floor(nearness * 255.0 + 0.5) / 255.0;
    vec3 first = vec3(covered, max(covered, nearness), covered) * (1.0 - u_step.x);
    vec3 second = mix(vec3(covered * v_ink.x, nearness, covered * v_extra.y), vec3(step(1.0, mask)),
                      u_step.x);
#ifdef FETCHES
    float way = reached * (2.0 * u_step.x - 1.0);
    frag_color = clamp(frag_color + way * vec4(mask, first), 0.0, 1.0) - way * vec4(mask, second);
#else
    frag_color = reached * vec4(mask, mix(first, second, u_step.y));
#endif
}
