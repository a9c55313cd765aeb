// A slime's eyes, which give their own light.
#include "surface.glsl"
#include "underwater.glsl"

void main()
{
    frag_color = vec4(seen_under_water(v_color.rgb, v_position, surface_normal(), 0.0), 1.0);
}
