// The water's colour, where a camera in it sees nothing else.
#include "display.glsl"
#include "murk.glsl"

uniform HIGHP mat4 u_from_clip;
varying HIGHP vec2 v_uv;

void main()
{
    HIGHP vec4 lens = u_from_clip * vec4(v_uv * 2.0 - 1.0, -1.0, 1.0);
    Sight sight = sight_of(lens.xyz / lens.w);
    vec4 murk = murk_over(sight, sight.metres);
    // The surface lays its own murk over all that shows through it. Where that hides all anyway,
    // the two overlap, or their seam would let a line of sky in.
    if (sight.metres * sight.way.y > sight.depth)
        murk.a *= ease(0.9, 0.99, murk_over(sight, sight.depth / sight.way.y).a);
    frag_color = vec4(displayed(murk.rgb, u_eye.xyz + sight.way * sight.metres), 1.0) * murk.a;
}
