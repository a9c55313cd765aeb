// Places the water's surface.
#include "camera.glsl"
#include "light.glsl"
#include "maps.glsl"

attribute vec3 a_place; // X, Z, and how far the waves lift it
attribute vec4 a_field_uvs;
attribute vec4 a_wake_and_floor_uvs;

uniform HIGHP float u_level;
uniform HIGHP vec4 u_noise_tiling; // tiles a metre, and the scroll
uniform HIGHP vec3 u_distortion;   // see foam.glsl
uniform HIGHP vec3 u_marble_tiling; // see ripples.glsl

const float NEARLY_ONE = 0.999999; // the far plane itself may be clipped

void main()
{
    v_position = vec3(a_place.x, u_level + a_place.z, a_place.y);
    v_depth = depth_of(v_position);
    v_noise_uvs.xy = a_place.xy * u_noise_tiling.xy + u_noise_tiling.zw;
    v_noise_uvs.zw = a_place.xy * u_distortion.x;
    v_marble_uv = a_place.xy * u_marble_tiling.z + u_marble_tiling.xy;
    v_field_uvs = a_field_uvs;
    v_wake_and_floor_uvs = a_wake_and_floor_uvs;
    place_shadow(v_position, vec3(0.0, 1.0, 0.0));
    gl_Position = u_to_clip * vec4(v_position, 1.0);
#ifdef BEHIND_ALL
    gl_Position.z = gl_Position.w * NEARLY_ONE;
#endif
}
