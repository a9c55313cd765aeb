// What a liquid takes off the mask of the texels that it covers. Brush space here is the world's,
// from the dab's centre.
precision HIGHP float;

#include "common.glsl"
#include "stamp.glsl"

uniform HIGHP sampler2D u_surface;
uniform sampler2D u_slime;
uniform vec4 u_sines[3]; // cycles a metre along X and Z; the phase; the height
uniform vec4 u_liquid;   // its centre along X and Z, and half its size
uniform vec3 u_wash;     // its level; the least that it takes; the dab's radius

const float PATCHINESS = 1.5;   // how much faster the thinnest paint goes
const float PATCH_METRES = 1.5; // one tile of those patches

void main()
{
    vec4 surface = floor(texture(u_surface, v_uv.xy) * 255.0 + 0.5);
    vec3 point = v_floor + v_rise * (surface.r + surface.g / 256.0) / 255.996;
    float level = u_wash.x;
    for (int i = 0; i < 3; i++)
        level += u_sines[i].w * sin(TAU * (dot(u_sines[i].xy, point.xz) + u_sines[i].z));
    vec2 within = step(abs(point.xz - u_liquid.xy), u_liquid.zw);
    float texel = v_ink.z * u_wash.z;
    float covered = within.x * within.y * saturate((level - point.y) / (2.0 * texel));
    float thin = 1.0 - texture(u_slime, v_uv.zw / PATCH_METRES).b;
    float levels = floor(255.0 * u_wash.y * covered * (1.0 + PATCHINESS * thin) + 0.5);
    frag_color = vec4(levels / 255.0, 0.0, 0.0, 0.0);
}
