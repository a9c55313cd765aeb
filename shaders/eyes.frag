// A slime's eyes, which give their own light.
#include "prop.glsl"
#include "underwater.glsl"

void main()
{
    frag_color = vec4(seen_under_water(v_color.rgb, v_position, prop_normal(), 0.0), 1.0);
}
