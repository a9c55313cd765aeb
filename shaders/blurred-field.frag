// Ends the blur of the slice, and draws the sharp slice on top.
#include "blur.glsl"
#include "spread.glsl"

uniform sampler2D u_slice;

void main()
{
    frag_color = spread(max(blurred().r, texture(u_slice, v_uv).r), 2.0).rgrg;
}
