// Packs a surface's depth, and how far it faces up.
#include "camera.glsl"
#include "surface.glsl"

void main()
{
    float upness = material_surface().normal.y;
    frag_color = vec4(pack_depth(SURFACE_DEPTH), upness);
}
