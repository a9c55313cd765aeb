// Shades a surface.
#define LATE_HOLES
#include "display.glsl"
#include "light.glsl"
#include "surface.glsl"
#include "layers"

uniform HIGHP vec2 u_kept_heights; // of a piece between dividers
uniform HIGHP vec4 u_clip_plane;

void main()
{
    Surface surface = material_surface();
    surface.sun = sunlight();
    material_light(surface);
    APPLY_LAYERS(surface)
    vec4 color = vec4(displayed(surface.color.rgb, v_position), surface.color.a);
    if (is_hole)
        discard;
#ifdef CUT
    if (v_position.y <= u_kept_heights.x || v_position.y > u_kept_heights.y)
        discard;
#endif
#ifdef CLIPPED
    if (dot(u_clip_plane, vec4(v_position, 1.0)) < 0.0)
        discard;
#endif
#ifdef BLENDED
#ifndef HDR
    color.rgb = saturate(color.rgb);
#endif
#ifndef PREMULTIPLIED
    color.rgb *= color.a;
#endif
    frag_color = color;
#else
    frag_color = vec4(color.rgb, 1.0);
#endif
}
