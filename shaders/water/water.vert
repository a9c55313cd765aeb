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
uniform HIGHP vec3 u_refraction;   // the scroll, and tiles a metre
uniform HIGHP vec2 u_pixel_scale;  // a pixel in clip space, over the projection's determinant

const float NEARLY_ONE = 0.999999; // the far plane itself may be clipped

// The inverse of the derivatives of the level plane's projection. Over W it is linear in the place,
// so it is exact across any triangle.
vec4 footprint_at(vec3 clip)
{
    vec2 along_x = u_to_clip[0].xy * clip.z - clip.xy * u_to_clip[0].w;
    vec2 along_z = u_to_clip[2].xy * clip.z - clip.xy * u_to_clip[2].w;
    return vec4(along_z.y, along_x.y, along_z.x, along_x.x) * u_pixel_scale.xxyy;
}

void main()
{
    v_position = vec3(a_place.x, u_level + a_place.z, a_place.y);
    v_noise_uvs.xy = a_place.xy * u_noise_tiling.xy + u_noise_tiling.zw;
    v_noise_uvs.zw = a_place.xy * u_distortion.x;
    v_ripple_uvs.xy = a_place.xy * u_marble_tiling.z + u_marble_tiling.xy;
    v_ripple_uvs.zw = a_place.xy * u_refraction.z + u_refraction.xy;
    v_field_uvs = a_field_uvs;
    v_wake_and_floor_uvs = a_wake_and_floor_uvs;
    place_shadow(v_position, vec3(0.0, 1.0, 0.0));
    gl_Position = u_to_clip * vec4(v_position, 1.0);
    v_screen = vec4(0.5 * (gl_Position.xy + gl_Position.w), depth_of(v_position), gl_Position.w);
    v_footprint = footprint_at((u_to_clip * vec4(a_place.x, u_level, a_place.y, 1.0)).xyw);
#ifdef BEHIND_ALL
    gl_Position.z = gl_Position.w * NEARLY_ONE;
#endif
}
