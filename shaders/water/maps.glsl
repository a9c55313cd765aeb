// What water.vert hands to its fragment shaders, and the top-down maps that they read.
#include "spread.glsl"

varying HIGHP vec3 v_position;
varying HIGHP float v_depth;
varying HIGHP vec4 v_noise_uvs; // the drifting noise, and the distortion map
varying HIGHP vec2 v_marble_uv;
varying HIGHP vec4 v_field_uvs; // still, and moving
varying HIGHP vec4 v_wake_and_floor_uvs;

#ifdef FRAGMENT_STAGE
uniform HIGHP sampler2D u_still_field;
uniform HIGHP sampler2D u_moving_field;
uniform HIGHP vec2 u_still_range;
uniform HIGHP vec2 u_moving_range;
uniform float u_reach;

const float FAR_AWAY = 1e3;
// A blurred field has fallen by this much where the last ring dies.
const float BLUR_FALL = 0.4;

struct Shore {
    HIGHP float metres;  // to the nearest waterline; negative inside a solid
    HIGHP float reaches; // the same for rings: 1 where the last one dies
};

Shore nearer(Shore shore, HIGHP vec4 texel, HIGHP vec2 range)
{
    HIGHP float metres = mix(range.x, range.y, dot(texel, DISTANCE_WEIGHTS));
#ifdef BLUR_FIELD
    HIGHP float reaches = (1.0 - 0.5 * (texel.b + texel.a)) / BLUR_FALL;
#else
    HIGHP float reaches = metres / u_reach;
#endif
    return Shore(min(shore.metres, metres), min(shore.reaches, reaches));
}

Shore nearest_shore()
{
    Shore shore = Shore(FAR_AWAY, 1.0 / BLUR_FALL);
#ifdef STILL_FIELD
    shore = nearer(shore, texture(u_still_field, v_field_uvs.xy), u_still_range);
#endif
#ifdef MOVING_FIELD
    shore = nearer(shore, texture(u_moving_field, v_field_uvs.zw), u_moving_range);
#endif
    return shore;
}
#endif
