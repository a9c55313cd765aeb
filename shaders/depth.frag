// Packs a surface's depth, and how far it faces up.
#include "camera.glsl"
#include "surface.glsl"

void main()
{
    surface_color();
    frag_color = vec4(pack_depth(v_depth_share), surface_normal().y);
}
