// The signed distance to a waterline.
#include "spread.glsl"

uniform sampler2D u_slice;
uniform HIGHP vec2 u_range;
varying HIGHP vec3 v_data; // the offset from the waterline
varying HIGHP vec2 v_uv;

void main()
{
    float solid = texture(u_slice, v_uv).b;
    HIGHP float metres = length(v_data.xy) * (1.0 - 2.0 * solid);
    frag_color = spread((metres - u_range.x) / (u_range.y - u_range.x), DISTANCE_CHANNELS);
}
