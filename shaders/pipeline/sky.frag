// A gradient by elevation, or the environment.
#include "display.glsl"
#include "environment.glsl"

uniform vec2 u_half_view; // the tangents of half the field of view
uniform vec3 u_up;        // the world's, as the camera sees it
uniform HIGHP mat3 u_ray_to_world;
uniform float u_opacity;
uniform vec3 u_zenith;
uniform vec3 u_horizon;
uniform float u_zenith_sine;
varying HIGHP vec2 v_uv;

void main()
{
    HIGHP vec3 ray = normalize(vec3((v_uv * 2.0 - 1.0) * u_half_view, -1.0));
#ifdef PANORAMA
    vec3 color = to_srgb(reflected_light(u_ray_to_world * ray, 0.0));
#else
    float below_zenith = 1.0 - saturate(dot(ray, u_up) / u_zenith_sine);
    vec3 color = mix(u_zenith, u_horizon, below_zenith * below_zenith);
#endif
    frag_color = vec4(tonemapped(color), 1.0) * u_opacity;
}
