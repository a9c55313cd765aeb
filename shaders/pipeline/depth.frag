// Packs a surface's depth, and how far it faces up.
#include "camera.glsl"
#include "surface.glsl"

void main()
{
    frag_color = vec4(pack_depth(v_depth_share), material_surface().normal.y);
}
