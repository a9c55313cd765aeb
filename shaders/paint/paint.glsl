// Lays a body's paint over its shaded surface. stamp.frag tells what the map holds.

varying HIGHP vec4 v_paint_uv; // of the front, and of the back

// With MSAA a pixel's centre may lie outside its triangle, and far off its island of the map. This
// copy stays inside, but has no true derivatives.
#if __VERSION__ >= 300
centroid varying HIGHP vec4 v_paint_uv_inside;
#else
#define v_paint_uv_inside v_paint_uv
#endif

#ifdef VERTEX_STAGE
attribute vec4 a_paint_uv;

void paint_layer(inout Vertex vertex)
{
    v_paint_uv = a_paint_uv;
    v_paint_uv_inside = a_paint_uv;
}
#else
#include "slime.glsl"

uniform sampler2D u_paint_map;
uniform HIGHP vec3 u_paint_scales; // the atlas's side; 1 / the map's; slime tiles a metre
uniform vec3 u_paint_look;         // saturation, brightness and thickness

const float EDGE = 0.5;
const float SLOPE_TEXELS = 1.4; // from the pixel to each tap of the mask's slope
const float SMOOTHING = 0.3;    // the taps' share of the mask, which rounds off its texels
const float DEPTH = 0.016;      // of paint, in slime tiles
const float STEEPEST = 2.5;
const float CREASE = 0.7;   // how much darker paint is where two hues meet
const float CONTACT = 0.1; // how far below the edge the mask still shades the bare surface

vec4 magnitude(HIGHP vec4 x) { return abs(x); }

#ifdef PAINT_PAGES
uniform sampler2D u_paint_pages;
uniform HIGHP float u_paint_pages_across;

// From the atlas to the map. The figures are those of pages.h.
HIGHP vec2 place_in_map(HIGHP vec2 uv)
{
    const float SIDE = 32.0;
    const float BORDER = 2.0;
    const float STEP = SIDE - 2.0 * BORDER;
    HIGHP vec2 texels = uv * u_paint_scales.x;
    HIGHP vec2 page = floor(texels / STEP);
    HIGHP vec2 slot = floor(texture(u_paint_pages, (page + 0.5) / u_paint_pages_across).rg * 255.0 + 0.5);
    return (slot * SIDE + BORDER + (texels - page * STEP)) * u_paint_scales.y;
}
#else
#define place_in_map(uv) (uv)
#endif

#ifdef PAINT_PALETTE
uniform sampler2D u_paint_palette;

vec3 palette_color(vec4 texel)
{
    HIGHP vec2 place = floor(texel.ga * 255.0 + 0.5);
    return texture(u_paint_palette, (place + 0.5) / 256.0).rgb;
}
#endif

// The pure colours of four hues, one in each column.
vec3 blend_hues(vec4 hues, vec4 weights)
{
    vec4 sixths = hues * 6.0;
    return vec3(dot(weights, saturate(magnitude(sixths - 3.0) - 1.0)),
                dot(weights, saturate(2.0 - magnitude(sixths - 2.0))),
                dot(weights, saturate(2.0 - magnitude(sixths - 4.0))));
}

vec4 same_hue(vec4 a, vec4 b)
{
    return step(magnitude(a - b), vec4(0.5 / 255.0));
}

// Hues are never filtered, or two reds would meet in cyan. The four nearest texels vote, each by
// how far inside its own colour it lies, and bare texels not at all. Alpha is 0 if none has a hue.
vec4 paint_color(HIGHP vec2 texels, float pixel)
{
    HIGHP vec2 corner = floor(texels - 0.5) + 0.5;
    vec2 near = texels - corner;
    HIGHP vec4 uv = vec4(corner, corner + 1.0) * u_paint_scales.y;
    vec4 a = texture(u_paint_map, uv.xy);
    vec4 b = texture(u_paint_map, uv.zy);
    vec4 c = texture(u_paint_map, uv.xw);
    vec4 d = texture(u_paint_map, uv.zw);
    vec4 hues = vec4(a.g, b.g, c.g, d.g);

    vec4 sides = vec4(near, 1.0 - near) + 0.01;
    vec4 votes = sides.zxzx * sides.wwyy * (1.02 - vec4(a.b, b.b, c.b, d.b)) *
                 vec4(a.r, b.r, c.r, d.r) * step(0.5 / 255.0, hues) * 16.0;
    vec4 beside = same_hue(hues, hues.yzwx);
    vec4 opposite = same_hue(hues, hues.zwxy);
#ifdef PAINT_PALETTE
    vec4 rows = vec4(a.a, b.a, c.a, d.a);
    beside *= same_hue(rows, rows.yzwx);
    opposite *= same_hue(rows, rows.zwxy);
#endif
    vec4 tallies = votes + votes.yzwx * beside + votes.zwxy * opposite + votes.wxyz * beside.wxyz;
    float best = larger(larger(tallies.x, tallies.y), larger(tallies.z, tallies.w));
    vec4 weights = votes * saturate(1.0 + (tallies - best) / (8.0 * pixel + 0.01));
    float total = dot(weights, vec4(1.0));
    weights /= larger(total, 1e-3);
#ifdef PAINT_PALETTE
    vec3 pure = weights.x * palette_color(a) + weights.y * palette_color(b) +
                weights.z * palette_color(c) + weights.w * palette_color(d);
    vec3 pale = vec3(brightest_of(pure));
#else
    vec3 pure = blend_hues(hues, weights);
    vec3 pale = vec3(1.0);
#endif
    float contest = 1.0 - best / larger(dot(votes, vec4(1.0)), 1e-3);
    float crease = CREASE * contest * contest * saturate(u_paint_look.z);
    float brightness = u_paint_look.y * (1.0 - crease);
    return vec4(brightness * mix(pale, pure, u_paint_look.x), step(1e-3, total));
}

// The slime texture from three sides: a tilt in the world's axes, and the albedo. Each side tilts
// along the axes that it is laid out on, so a lump is a lump whichever way the surface faces.
vec4 triplanar(HIGHP vec3 place, vec3 normal)
{
    vec3 weights = normal * normal;
    weights *= weights;
    weights /= weights.x + weights.y + weights.z;
    vec3 x = weights.x * slime_at(vec2(place.z, -place.y));
    vec3 y = weights.y * slime_at(place.xz);
    vec3 z = weights.z * slime_at(vec2(place.x, -place.y));
    return vec4(y.x + z.x, -x.y - z.y, x.x + y.y, x.z + y.z + z.z);
}

// Turns a change for each texel of the map into a change for each metre of the surface.
HIGHP vec3 slope_in_world(HIGHP vec2 slope, HIGHP vec2 texels, HIGHP vec3 position)
{
    HIGHP vec3 across = dFdx(position);
    HIGHP vec3 up = dFdy(position);
    HIGHP float size = max(length(across) + length(up), 1e-7);
    across /= size;
    up /= size;
    HIGHP vec3 out_of = cross(across, up);
    return (dot(slope, dFdx(texels)) * cross(up, out_of) +
            dot(slope, dFdy(texels)) * cross(out_of, across)) /
           (max(dot(out_of, out_of), 1e-7) * size);
}

// A flat floor would seldom mirror the lamp, so the lamp moves to where its lumps and rims do.
vec3 lamp_within_reach(vec3 normal, vec3 view)
{
    const float LEAN = 0.42;
    vec3 lamp = lamp_mirror(view);
    vec3 aside = lamp - normal * dot(lamp, normal);
    return normalize(normal + aside * (LEAN / larger(length(aside), LEAN)));
}

HIGHP vec2 seen_side(HIGHP vec4 uvs)
{
#ifdef DOUBLE_SIDED
    return gl_FrontFacing ? uvs.xy : uvs.zw;
#else
    return uvs.xy;
#endif
}

vec4 painted(vec4 bare, HIGHP vec3 position, vec3 normal, float sun)
{
    HIGHP vec2 uv = place_in_map(seen_side(v_paint_uv_inside));
    HIGHP vec2 texels = seen_side(v_paint_uv) * u_paint_scales.x;
    HIGHP vec4 around = uv.xyxy + vec4(-1.0, -1.0, 1.0, 1.0) * (SLOPE_TEXELS * u_paint_scales.y);
    vec4 masks = vec4(texture(u_paint_map, around.xy).r, texture(u_paint_map, around.zy).r,
                      texture(u_paint_map, around.xw).r, texture(u_paint_map, around.zw).r);
    vec2 slope = vec2(masks.y + masks.w - masks.x - masks.z,
                      masks.z + masks.w - masks.x - masks.y) / (4.0 * SLOPE_TEXELS);
    vec2 footprint = fwidth(texels);
    vec4 color = paint_color(uv / u_paint_scales.y, larger(footprint.x, footprint.y));
    float mask = mix(texture(u_paint_map, uv).r, dot(masks, vec4(0.25)), SMOOTHING);
    float width = magnitude(dot(slope, dFdx(texels))) + magnitude(dot(slope, dFdy(texels)));
    float cover = color.a * saturate((mask - EDGE) / larger(saturate(width), 0.004) + 0.5);

    // The rim is a bead: steep at the edge, and level where the field is full.
    float rim = saturate((1.0 - mask) / (1.0 - EDGE));
    HIGHP vec3 uphill = slope_in_world(slope, texels, position) * (DEPTH / u_paint_scales.z);
    uphill *= u_paint_look.z * rim * (2.0 + 7.0 * rim * rim);
    vec3 rise = uphill / (1.0 + length(uphill) / STEEPEST);
    vec4 slime = triplanar(position * u_paint_scales.z, normal);
    vec3 tilt = slime.xyz - normal * dot(slime.xyz, normal) - rise;
    vec3 wet_normal = normalize(normal + tilt);
    float body = saturate(u_paint_look.z);
    vec3 albedo = marbled(color.rgb, larger(slime.w - 0.55 * rim * rim * rim * body, -1.0));
    vec3 view = view_from(position);
    vec3 wet = shade_wet(albedo, wet_normal, view, sun, lamp_within_reach(normal, view));

    float contact = saturate((mask - EDGE) / CONTACT + 1.0);
    float lee = saturate(0.3 + 0.6 * dot(rise, u_to_sun));
    bare.rgb *= 1.0 - 0.45 * contact * contact * lee * body;
    return mix(bare, vec4(wet, 1.0), cover);
}

void paint_layer(inout Surface surface)
{
    surface.color = painted(surface.color, v_position, surface_normal(), surface.sun);
}
#endif
