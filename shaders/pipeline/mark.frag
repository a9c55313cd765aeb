// Marks a surface with a colour that stands for its object.
#include "surface.glsl"

uniform vec3 u_mark;

void main()
{
    material_surface();
    frag_color = vec4(u_mark, 1.0);
}
