// Smooths edges from the picture alone, by blurring along them.
#include "camera.glsl"

uniform sampler2D u_source;
varying HIGHP vec2 v_uv;

const vec4 BRIGHTNESS = vec4(0.3, 0.55, 0.15, 0.25); // with alpha, for a see-through background
const float FAINTEST_EDGE = 0.03;
const float LONGEST_BLUR = 2.0; // pixels to each side

vec4 at(HIGHP vec2 pixels)
{
    return texture(u_source, v_uv + pixels * u_pixel);
}

void main()
{
    // Each corner's read is the mean of four pixels.
    vec4 corners = vec4(dot(at(vec2(-0.5, -0.5)), BRIGHTNESS), dot(at(vec2(0.5, -0.5)), BRIGHTNESS),
                        dot(at(vec2(-0.5, 0.5)), BRIGHTNESS), dot(at(vec2(0.5, 0.5)), BRIGHTNESS));
    vec2 along = vec2(corners.x + corners.y - corners.z - corners.w,
                      corners.y + corners.w - corners.x - corners.z);
    vec2 size = abs(along);
    float contrast = max(size.x, size.y);

    // An edge near an axis has long steps, and needs a long blur. A faint one gets none.
    vec2 reach = along / max(min(size.x, size.y) * 2.5, max(contrast, 1e-3) / LONGEST_BLUR);
    reach *= smoothstep(FAINTEST_EDGE, 3.0 * FAINTEST_EDGE, contrast);
    frag_color = 0.5 * (at(reach * 0.75) + at(reach * -0.75));
}
