// How far the surfaces round a point rise over its horizon. Each pixel of a 4x4 block turns the
// spiral of taps another way, and the blur then gathers all sixteen.

uniform float radius : hint_range(0.05, 5.0) = 0.8; // metres

const int TAPS = 10;
const float GOLDEN_ANGLE = 2.399963;
const float FLATTEST = 0.15; // the sine below which a rise is only a facet

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = (pixel + 0.125) / iResolution.xy;
    vec3 here = tpPosition(iChannel0, uv);
    vec3 normal = tpNormal(iChannel1, uv);
    vec2 reach = radius / tpPixelMetres(tpDepth(iChannel0, uv)) / iChannelResolution[0].xy;
    float turn = dot(mod(floor(pixel), 4.0), vec2(1.0, 4.0)) / 16.0;
    float hidden = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = float(i) * GOLDEN_ANGLE + turn * 6.2831853 * 7.0;
        float away = (float(i) + turn + 0.1) / float(TAPS);
        vec3 way = tpPosition(iChannel0, uv + reach * away * vec2(cos(angle), sin(angle))) - here;
        float metres = length(way) + 1e-4;
        hidden += max(dot(way, normal) / metres - FLATTEST, 0.0) * clamp(2.0 - metres / radius, 0.0, 1.0);
    }
    color = vec4(vec3(tpIsEmpty(iChannel0, uv) ? 0.0 : 2.0 * hidden / float(TAPS)), 1.0);
}
