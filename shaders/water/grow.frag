// The slice, grown outwards, ready to be blurred.
#include "common.glsl"

uniform sampler2D u_source;
uniform HIGHP vec2 u_range;
uniform HIGHP vec2 u_growth; // in metres, and the size of a texel
varying HIGHP vec2 v_uv;

void main()
{
    HIGHP vec4 texel = texture(u_source, v_uv);
    HIGHP float metres = mix(u_range.x, u_range.y, 0.5 * (texel.r + texel.g));
    frag_color = vec4(saturate((u_growth.x - metres) / u_growth.y + 0.5));
}
