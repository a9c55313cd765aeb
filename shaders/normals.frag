// Shows the world's X, Y and Z as red, green and blue.
#include "surface.glsl"

void main()
{
    surface_color();
    frag_color = vec4(surface_normal() * 0.5 + 0.5, 1.0);
}
