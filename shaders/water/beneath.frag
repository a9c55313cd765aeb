// Copies what lies beyond the surface, and leaves clear what stands in front of it. Refraction can
// then shift and filter the copy, and never take in the foreground.
precision HIGHP float;

#include "camera.glsl"
#include "maps.glsl"

uniform HIGHP sampler2D u_source;
uniform HIGHP sampler2D u_depth;

float share_at(vec2 uv)
{
    return unpack_share(texture(u_depth, uv).rgb);
}

void main()
{
    vec2 uv = v_screen.xy / v_screen.w;
    frag_color = texture(u_source, uv);
#ifdef RESOLVED
    // A copy with one sample can't be tested against the picture's own depth, as others are.
    // This depth has one sample a pixel, so the foreground's colour reaches a pixel past it.
    float nearest = min(share_at(uv + u_pixel * vec2(0.0, 2.0)),
                        min(share_at(uv + u_pixel * vec2(-2.0, -1.0)),
                            share_at(uv + u_pixel * vec2(2.0, -1.0))));
    frag_color *= step(v_screen.z, u_depth_range.x + u_depth_range.y * nearest);
#endif
}
