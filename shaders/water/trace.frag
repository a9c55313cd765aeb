// Marks the slice where a material's surface crosses the water.
#include "surface.glsl"
#include "trace.glsl"

void main()
{
    if (material_surface().color.a < 0.05 || abs(v_trace_height) > 1.0)
        discard;
    frag_color = vec4(1.0);
}
