// Brings a frame with values above 1 into a picture's range.
#include "display.glsl"

uniform sampler2D u_source;
varying HIGHP vec2 v_uv;

void main()
{
    vec4 color = texture(u_source, v_uv);
    frag_color = vec4(tonemapped(color.rgb), color.a);
}
