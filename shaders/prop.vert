// Places part of a slime or a gun, whose mesh is built in the world's space.
#include "camera.glsl"
#include "light.glsl"
#include "prop.glsl"

attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec2 a_uv;
attribute vec4 a_color;

void main()
{
    v_position = a_position;
    v_normal = a_normal;
    v_uv = a_uv;
    v_color = a_color;
    place_shadow(a_position, a_normal);
    gl_Position = u_to_clip * vec4(a_position, 1.0);
}
