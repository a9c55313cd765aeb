// Shows the world's X, Y and Z as red, green and blue.
#include "surface.glsl"

void main()
{
    frag_color = vec4(material_surface().normal * 0.5 + 0.5, 1.0);
}
