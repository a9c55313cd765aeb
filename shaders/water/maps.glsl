// What water.vert hands to its fragment shaders, and the top-down maps that they read.
#include "spread.glsl"

varying HIGHP vec3 v_position;
varying HIGHP vec4 v_screen;    // the place in the picture, times W; the depth; and W
varying HIGHP vec4 v_footprint; // metres along X and Z to the next pixel across, and up; over W
varying HIGHP vec4 v_noise_uvs; // the drifting noise, and the distortion map
varying HIGHP vec4 v_ripple_uvs; // the marbling, and the noise that refracts
varying HIGHP vec4 v_field_uvs; // still, and moving
varying HIGHP vec4 v_wake_and_floor_uvs;

#ifdef FRAGMENT_STAGE
uniform HIGHP sampler2D u_still_field;
uniform HIGHP sampler2D u_moving_field;
uniform HIGHP vec2 u_still_range; // the least distance, and the metres from there to the greatest
uniform HIGHP vec2 u_moving_range;
uniform float u_per_reach;
uniform float u_farthest_shore; // that the fields hold

// A blurred field has fallen by this much where the last ring dies.
const float BLUR_FALL = 0.4;

struct Shore {
    HIGHP float metres;  // to the nearest waterline; negative inside a solid
    HIGHP float reaches; // the same for rings: 1 where the last one dies
};

Shore nearer(Shore shore, HIGHP vec4 texel, HIGHP vec2 range)
{
    HIGHP float metres = min(shore.metres, range.x + range.y * dot(texel, DISTANCE_WEIGHTS));
#ifdef BLUR_FIELD
    return Shore(metres, min(shore.reaches, (1.0 - 0.5 * (texel.b + texel.a)) / BLUR_FALL));
#else
    return Shore(metres, metres * u_per_reach);
#endif
}

Shore nearest_shore()
{
    Shore shore = Shore(u_farthest_shore, 1.0 / BLUR_FALL);
#ifdef STILL_FIELD
    shore = nearer(shore, texture(u_still_field, v_field_uvs.xy), u_still_range);
#endif
#ifdef MOVING_FIELD
    shore = nearer(shore, texture(u_moving_field, v_field_uvs.zw), u_moving_range);
#endif
    return shore;
}
#endif
