// One jump of a flood. A texel holds its offset to the nearest mark, and in blue whether it has one.
#include "spread.glsl"

uniform sampler2D u_source;
uniform HIGHP sampler2D u_field;
uniform HIGHP vec3 u_jump;  // a texel's size, and the jump in texels
uniform HIGHP vec3 u_range; // the least and the greatest distance stored, and a texel's metres
varying HIGHP vec2 v_uv;

const float FARTHEST = 127.0;

void main()
{
    HIGHP vec3 best = vec3(0.0, 0.0, FARTHEST);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            HIGHP vec2 offset = vec2(x, y) * u_jump.z;
            HIGHP vec2 uv = v_uv + offset * u_jump.xy;
            HIGHP vec3 texel = texture(u_source, uv).rgb;
#ifdef FROM_SLICE
            bool marked = texel.r - texel.b > 0.5;
#else
            bool marked = texel.b > 0.5;
            offset += floor(texel.rg * 255.0 + 0.5) - 128.0;
#endif
            if (marked && uv == clamp(uv, 0.0, 1.0) && length(offset) < best.z)
                best = vec3(offset, length(offset));
        }
    }
#ifdef INTO_FIELD
    HIGHP float traced = (best.z * u_range.z - u_range.x) / (u_range.y - u_range.x);
    frag_color = spread(min(traced, dot(texture(u_field, v_uv), DISTANCE_WEIGHTS)), DISTANCE_CHANNELS);
#else
    frag_color = vec4((best.xy + 128.0) / 255.0, float(best.z < FARTHEST), 1.0);
#endif
}
