// Tells what a surface is and where, in two pixels: its depth, and then its face's normal.
precision HIGHP float;

#include "camera.glsl"
#include "surface.glsl"

uniform vec2 u_pick; // which pixel this is, and a byte of the surface's number

const float NORMAL_STEPS = 2047.0; // on each side of zero

// Twelve bits for each of X and Z on an octahedron, whose lower half is folded out.
vec3 pack_normal(vec3 normal)
{
    normal /= max(abs(normal.x) + abs(normal.y) + abs(normal.z), 1e-30);
    vec2 place = normal.xz + (step(0.0, normal.xz) * 2.0 - 1.0) * max(-normal.y, 0.0);
    vec2 steps = floor(place * NORMAL_STEPS + 0.5) + NORMAL_STEPS;
    vec2 high = floor(steps / 16.0);
    return vec3(high, dot(steps - 16.0 * high, vec2(16.0, 1.0))) / 255.0;
}

void main()
{
#ifdef HAS_DERIVATIVES
    vec3 normal = cross(dFdx(v_position), dFdy(v_position));
#else
    vec3 normal = surface_normal();
#endif
    material_surface();
    frag_color = vec4(u_pick.x < 0.5 ? pack_depth(SURFACE_DEPTH) : pack_normal(normal), u_pick.y);
}
