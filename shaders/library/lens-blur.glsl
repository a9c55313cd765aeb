// Gathers each pixel whose circle reaches this one. Alpha is how much of that lies in front.
#include "lens.glsl"

const int TAPS = 32;
const mat2 GOLDEN_TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

void mainImage(out vec4 color, in vec2 pixel)
{
    vec2 uv = pixel / iResolution.xy;
    vec4 middle = texture(iChannel0, uv);
    float own = abs(middle.a * 2.0 - 1.0);
    vec2 way = vec2(radius / 720.0, 0.0);
    vec4 sum = vec4(middle.rgb * middle.rgb, 1.0);
    float veil = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float away = (float(i) + 1.0) / float(TAPS);
        way = GOLDEN_TURN * way;
        vec4 tap = texture(iChannel0, uv + way * away * vec2(iResolution.y / iResolution.x, 1.0));
        // What is behind cannot spread over something sharper.
        float circle = abs(tap.a * 2.0 - 1.0);
        circle = tap.a > middle.a ? min(circle, own) : circle;
        float weight = clamp((circle - away) * 8.0 + 1.0, 0.0, 1.0) * away * float(TAPS) * step(0.02, circle);
        sum += weight * vec4(tap.rgb * tap.rgb, 1.0);
        veil += weight * max(circle - own, 0.0);
    }
    color = vec4(sqrt(sum.rgb / sum.a), veil / sum.a);
}
