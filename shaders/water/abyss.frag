// The deep colour, where water has no bed.
#include "display.glsl"
#include "maps.glsl"

uniform vec3 u_color;

void main()
{
    frag_color = vec4(displayed(u_color, v_position), 1.0);
}
