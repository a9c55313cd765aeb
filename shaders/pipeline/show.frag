// Shows a depth map in grey, from black where it is near to white where it is empty.
#include "camera.glsl"

uniform HIGHP sampler2D u_source;
uniform HIGHP float u_focus; // the depth that is mid grey
varying HIGHP vec2 v_uv;

void main()
{
    HIGHP vec4 texel = texture(u_source, v_uv);
#ifdef PACKED_DEPTH
    HIGHP float ratio = max(unpack_depth(texel.rgb), 0.0) / u_focus;
    frag_color = vec4(vec3(1.0 - 1.0 / (1.0 + ratio * ratio)), 1.0);
#else
    frag_color = vec4(texel.rrr, 1.0);
#endif
}
