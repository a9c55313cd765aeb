// Ends the blur of the slice, and draws the sharp slice on top. The distance stays as it is.
#include "blur.glsl"
#include "spread.glsl"

uniform sampler2D u_slice;
uniform sampler2D u_field;

void main()
{
    frag_color.rg = texture(u_field, v_uv).rg;
    frag_color.ba = spread(max(blurred().r, texture(u_slice, v_uv).r), 2.0).rg;
}
