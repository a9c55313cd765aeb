// A gradient by elevation.
#include "common.glsl"

uniform vec2 u_half_view; // the tangents of half the field of view
uniform vec3 u_up;        // the world's, as the camera sees it
uniform vec3 u_zenith;
uniform vec3 u_horizon;
uniform float u_zenith_sine;
varying HIGHP vec2 v_uv;

void main()
{
    vec3 ray = normalize(vec3((v_uv * 2.0 - 1.0) * u_half_view, -1.0));
    float below_zenith = 1.0 - saturate(dot(ray, u_up) / u_zenith_sine);
    frag_color = vec4(mix(u_zenith, u_horizon, below_zenith * below_zenith), 1.0);
}
