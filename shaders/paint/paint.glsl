// Lays a body's paint over its shaded surface.

#ifdef DOUBLE_SIDED
#define Sides vec4 // the front, and the back
#else
#define Sides vec2
#endif
varying HIGHP Sides v_paint_texels; // of the atlas

// With MSAA a pixel's centre may lie outside its triangle, and far off its island of the map. This
// copy stays inside, but has no true derivatives.
#if __VERSION__ >= 300
centroid varying HIGHP Sides v_paint_texels_inside;
#else
#define v_paint_texels_inside v_paint_texels
#endif

// How the surface tilts if the mask rises by 1 for each texel along U, and along V.
varying HIGHP vec3 v_paint_across;
varying HIGHP vec3 v_paint_along;

// SQUARE_FACES says that every face looks along one of the world's axes.
#ifdef SQUARE_FACES
varying HIGHP vec2 v_slime_uv;
#endif

uniform HIGHP vec2 u_paint_scales; // the atlas's side; and slime tiles a metre

#ifdef VERTEX_STAGE
attribute vec4 a_paint_uv;
attribute vec3 a_paint_axes; // see unwrap.h

uniform mat3 u_paint_to_tilt;

vec3 tilt_along(vec3 axis, vec3 normal)
{
    vec3 tilt = u_paint_to_tilt * (axis * 4.0 - 2.0);
    return tilt - normal * dot(tilt, normal);
}

void paint_layer(inout Vertex vertex)
{
    v_paint_texels = Sides(a_paint_uv) * u_paint_scales.x;
    v_paint_texels_inside = v_paint_texels;
    v_paint_across = tilt_along(floor(a_paint_axes) / 1024.0, vertex.normal);
    v_paint_along = tilt_along(fract(a_paint_axes), vertex.normal);
#ifdef SQUARE_FACES
    vec3 place = vertex.position * u_paint_scales.y;
    v_slime_uv = mix(vec2(place.x, -place.y), place.zz, step(0.5, abs(vertex.normal.xy)));
#endif
}
#else
#include "paint-map.glsl"

const float EDGE = 0.5;
const float SMOOTHING = 0.3; // the surroundings' share of the mask, which rounds off its texels
const float STEEPEST = 2.5;
const float CONTACT = 0.1; // how far below the edge the mask still shades the bare surface

vec3 paint_normal()
{
#if defined(SQUARE_FACES) && !defined(DOUBLE_SIDED)
    return v_normal;
#else
    return surface_normal();
#endif
}

// The slime texture from three sides: a tilt of the surface, and the albedo. Each side tilts along
// the axes that it is laid out on, so a lump is a lump whichever way the surface faces.
vec4 lumps(vec3 normal)
{
#ifdef SQUARE_FACES
    vec3 slime = slime_of(texture(u_slime, v_slime_uv).rgb);
    vec2 turned = slime.xy * abs(normal.xy);
    return vec4(slime.x - turned.x, turned.y - slime.y, turned.x + turned.y, slime.z);
#else
    vec3 place = v_position * u_paint_scales.y;
    vec3 weights = normal * normal;
    weights *= weights;
    weights /= weights.x + weights.y + weights.z;
    vec3 x = weights.x * (texture(u_slime, vec2(place.z, -place.y)).rgb - 0.5);
    vec3 y = weights.y * (texture(u_slime, place.xz).rgb - 0.5);
    vec3 z = weights.z * (texture(u_slime, vec2(place.x, -place.y)).rgb - 0.5);
    vec3 tilt = vec3(y.x + z.x, -x.y - z.y, x.x + y.y);
    return 2.0 * u_slime_look.yyyz * vec4(tilt - normal * dot(tilt, normal), x.z + y.z + z.z);
#endif
}

// A flat floor would seldom mirror the lamp, so the lamp moves to where its lumps and rims do.
vec3 lamp_within_reach(vec3 normal, vec3 view)
{
    const float LEAN = 0.42;
    vec3 lamp = lamp_way(view);
    float facing = dot(lamp, normal);
    float whole = dot(lamp, lamp);
    float share = inversesqrt(max((whole - facing * facing) / (LEAN * LEAN), whole));
    return normal * (1.0 - facing * share) + lamp * share;
}

vec2 seen_side(Sides texels)
{
#ifdef DOUBLE_SIDED
    return gl_FrontFacing ? texels.xy : texels.zw;
#else
    return texels;
#endif
}

// The texels from this pixel to the next across, and to the next up.
vec4 texel_steps()
{
#ifdef HAS_DERIVATIVES
    return vec4(dFdx(v_paint_texels.xy), dFdy(v_paint_texels.xy));
#else
    return vec4(0.3, 0.0, 0.0, 0.3);
#endif
}

void paint_layer(inout Surface surface)
{
    vec2 texels = place_in_map(seen_side(v_paint_texels_inside));
    vec4 steps = texel_steps();
    vec2 footprint = abs(steps.xy) + abs(steps.zw);
    float mask;
    vec4 paint = AT_ONCE(paint_at(texels, max(footprint.x, footprint.y), mask));
    texels = AFTER(paint.r, texels);
#if __VERSION__ < 300
    mask = texture(u_paint_map, texels * u_paint_texel).r; // which is cheaper there than to keep it
#endif
    vec3 around = mask_around(texels);
    mask = mix(mask, around.z, SMOOTHING);
    float width = abs(dot(around.xy, steps.xy)) + abs(dot(around.xy, steps.zw));
    float cover = paint.a * saturate((mask - EDGE) / clamp(width, 0.004, 1.0) + 0.5);
    around = AFTER(cover, around);

    // The rim is a bead: steep at the edge, and level where the field is full.
    float rim = saturate((1.0 - mask) / (1.0 - EDGE));
    float bead = rim * rim * rim;
    vec3 uphill = v_paint_across * around.x + v_paint_along * around.y;
    float gain = 2.0 * rim + 7.0 * bead;
    vec3 rise = uphill * (gain / (1.0 + gain * length(uphill) / STEEPEST));
    float contact = saturate((mask - EDGE) / CONTACT + 1.0);
    float lee = saturate(0.3 + 0.6 * dot(rise, u_to_sun));
    float bare = (1.0 - 0.45 * contact * contact * lee * u_paint_look.z) * (1.0 - cover);

    vec3 normal = paint_normal();
    vec4 slime = lumps(normal);
    float albedo = slime.w - 0.55 * bead * u_paint_look.z;
    vec3 color = AFTER(bare, marbled(paint.rgb, albedo));
    vec3 wet_normal = AFTER(color.r, normalize(normal + slime.xyz - rise));
    vec3 view = view_from(v_position);
    vec3 wet = shade_wet(color, wet_normal, view, surface.sun, lamp_within_reach(normal, view));
    surface.color = vec4(surface.color.rgb * bare + wet * cover, mix(surface.color.a, 1.0, cover));
}

precision TIERP float;
#endif
