// Smooths edges from the picture alone, by blurring along them.
// Its sums are on single numbers, which 16 bits would make no faster.
precision HIGHP float;

#include "camera.glsl"
#include "common.glsl"

uniform HIGHP sampler2D u_source;
varying HIGHP vec2 v_uv;

const vec4 BRIGHTNESS = vec4(0.3, 0.55, 0.15, 0.25); // with alpha, for a see-through background
const float FAINTEST_EDGE = 0.03;
const float LONGEST_BLUR = 2.0; // pixels to each side

vec4 at(vec2 pixels)
{
    return texture(u_source, v_uv + pixels * u_pixel);
}

void main()
{
    // The contrast along each diagonal. Each corner's read is the mean of four pixels.
    float rising = dot(at(vec2(-0.5, -0.5)) - at(vec2(0.5, 0.5)), BRIGHTNESS);
    float falling = dot(at(vec2(0.5, -0.5)) - at(vec2(-0.5, 0.5)), BRIGHTNESS);
    vec2 along = vec2(falling + rising, falling - rising);
    vec2 size = abs(along);
    float contrast = max(size.x, size.y);

    // An edge near an axis has long steps, and needs a long blur. A faint one gets none.
    vec2 reach = along / max(min(size.x, size.y) * 2.5, (contrast + 1e-3) / LONGEST_BLUR);
    reach *= ease(FAINTEST_EDGE, 3.0 * FAINTEST_EDGE, contrast);
    frag_color = 0.5 * (at(reach * 0.75) + at(reach * -0.75));
}
