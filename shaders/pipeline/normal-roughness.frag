// A surface's normal in the view's space, and its roughness, as Godot's materials read them.
#include "spaces.glsl"
#include "surface.glsl"

void main()
{
    vec3 normal = way_in_view(material_surface().normal);
    frag_color = vec4(normal * 0.5 + 0.5, SURFACE_ROUGHNESS);
}
