// Lays a surface on a top-down map, leaning by its height over the water.
#include "waves.glsl"

varying HIGHP float v_trace_height; // in texels

#ifdef VERTEX_STAGE
uniform vec4 u_trace_anchor; // a place, and where the map has it
uniform vec3 u_trace_scale;  // of clip space, and texels, to a metre
uniform vec2 u_trace_lean;
uniform float u_trace_level;

void trace_layer(inout Vertex vertex)
{
    float height = vertex.position.y - u_trace_level - swell_height(vertex.position.xz);
    vec2 place = vertex.position.xz + u_trace_lean * height - u_trace_anchor.xy;
    v_trace_height = height * u_trace_scale.z;
    vertex.clip = vec4(u_trace_anchor.zw + place * u_trace_scale.xy, 0.0, 1.0);
}
#endif
