// Reads a body's paint map. stamp.frag tells what it holds.
#include "slime.glsl"

uniform HIGHP sampler2D u_paint_map;
uniform float u_paint_texel; // 1 / its side
uniform vec3 u_paint_look;   // the shares of pure colour and of white; and thickness, up to 1

const float HALF_A_LEVEL = 0.5 / 255.0;

#ifdef PAINT_PAGES
uniform sampler2D u_paint_pages;
uniform float u_paint_pages_across;

// From texels of the atlas to those of the map. The figures are those of pages.h.
vec2 place_in_map(vec2 texels)
{
    const float SIDE = 32.0;
    const float BORDER = 2.0;
    const float STEP = SIDE - 2.0 * BORDER;
    vec2 page = floor(texels / STEP);
    vec2 slot = floor(texture(u_paint_pages, (page + 0.5) / u_paint_pages_across).rg * 255.0 + 0.5);
    return slot * SIDE + BORDER + (texels - page * STEP);
}
#else
#define place_in_map(texels) (texels)
#endif

// The mask's change for each texel along U and V, and its mean round a place.
vec3 mask_around(vec2 texels)
{
    const float REACH = 1.4; // texels
    vec4 uvs = (texels.xyxy + vec4(-REACH, -REACH, REACH, REACH)) * u_paint_texel;
    vec4 masks = vec4(texture(u_paint_map, uvs.xy).r, texture(u_paint_map, uvs.zy).r,
                      texture(u_paint_map, uvs.xw).r, texture(u_paint_map, uvs.zw).r);
    vec2 rises = masks.wy - masks.xz; // along each diagonal
    return vec3((rises.x + vec2(rises.y, -rises.y)) / (4.0 * REACH), dot(masks, vec4(0.25)));
}

// A texel's vote, for its ink: a hue, or a column and a row of the palette.
struct Ballot {
    float vote;
    vec2 ink;
};

#ifdef PAINT_PALETTE
uniform sampler2D u_paint_palette;

vec3 color_of(vec2 ink)
{
    return texture(u_paint_palette, (ink * 255.0 + 0.5) / 256.0).rgb;
}

bool differ(vec2 a, vec2 b)
{
    return abs(a.x - b.x) + abs(a.y - b.y) > HALF_A_LEVEL;
}
#else
vec3 color_of(vec2 ink)
{
    vec3 sixths = abs(ink.x * 6.0 - vec3(3.0, 2.0, 4.0));
    return saturate(sixths * vec3(1.0, -1.0, -1.0) + vec3(-1.0, 2.0, 2.0));
}

bool differ(vec2 a, vec2 b)
{
    return abs(a.x - b.x) > HALF_A_LEVEL;
}
#endif

// A texel votes by its share of the filtered mask, which it adds to `mask`, and by how far inside
// its own colour it lies. One with no hue has no vote.
Ballot ballot_of(vec2 texels, const ivec2 corner, inout float mask)
{
    vec2 first = floor(texels - 0.5);
#if __VERSION__ >= 300
    vec4 texel = texelFetch(u_paint_map, ivec2(first) + corner, 0);
#else
    vec4 texel = texture(u_paint_map, (first + (vec2(corner) + 0.5)) * u_paint_texel);
#endif
    vec2 past = texels - 0.5 - first;
    float across = corner.x == 0 ? 1.0 - past.x : past.x;
    float along = corner.y == 0 ? 1.0 - past.y : past.y;
    float share = across * along * texel.r;
    mask += share;
    float vote = texel.g > HALF_A_LEVEL ? share * (1.02 - texel.b) : 0.0;
#ifdef PAINT_PALETTE
    vec3 ballot = AT_ONCE(vec3(vote, texel.ga));
#else
    vec3 ballot = AT_ONCE(vec2(vote, texel.g)).xyy;
#endif
    return Ballot(ballot.x, ballot.yz);
}

Ballot stronger(Ballot a, Ballot b)
{
    return Ballot(max(a.vote, b.vote), a.vote > b.vote ? a.ink : b.ink);
}

// The strongest ballot's ink, with all the votes for it, which leave the count.
Ballot count_out(inout Ballot a, inout Ballot b, inout Ballot c, inout Ballot d)
{
    vec2 ink = stronger(stronger(a, b), stronger(c, d)).ink;
    float votes = a.vote + b.vote + c.vote + d.vote;
    a.vote = differ(a.ink, ink) ? a.vote : 0.0;
    b.vote = differ(b.ink, ink) ? b.vote : 0.0;
    c.vote = differ(c.ink, ink) ? c.vote : 0.0;
    d.vote = differ(d.ink, ink) ? d.vote : 0.0;
    return Ballot(votes - (a.vote + b.vote + c.vote + d.vote), ink);
}

// Hues are never filtered, or two reds would meet in cyan: the four nearest texels vote, and the
// two leading inks blend only within about a pixel, which is `pixel` texels wide. Alpha is 0 if
// none has a hue. The same texels give the filtered mask.
vec4 paint_at(vec2 texels, float pixel, out float mask)
{
    const float CREASE = 0.7; // how much darker paint is where two hues meet
    const float LEAST_VOTE = 1e-4;
    mask = 0.0;
    Ballot a = ballot_of(texels, ivec2(0, 0), mask);
    Ballot b = ballot_of(texels, ivec2(1, 0), mask);
    Ballot c = ballot_of(texels, ivec2(0, 1), mask);
    Ballot d = ballot_of(texels, ivec2(1, 1), mask);
    Ballot first = count_out(a, b, c, d);
    Ballot second = count_out(a, b, c, d);
    float lead = second.vote / max(first.vote + second.vote, LEAST_VOTE) - 0.5;
    float blend = saturate(0.5 + lead / min(1.2 * pixel + 2e-3, 1.0));
    vec3 pure = mix(color_of(first.ink), color_of(second.ink), blend);
#ifdef PAINT_PALETTE
    float pale = brightest_of(pure);
#else
    float pale = 1.0;
#endif
    float contest = 0.5 - abs(lead);
    float shade = 1.0 - CREASE * u_paint_look.z * contest * contest;
    return vec4((pure * u_paint_look.x + pale * u_paint_look.y) * shade,
                step(LEAST_VOTE, first.vote));
}
