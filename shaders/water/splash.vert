// Places the parts of splashes.
#include "camera.glsl"

attribute vec3 a_position;
attribute vec4 a_shape;
attribute vec4 a_stain;
attribute vec2 a_sizes;
varying HIGHP vec3 v_position;
varying HIGHP vec4 v_shape;
varying vec4 v_stain;
varying HIGHP vec2 v_sizes;

void main()
{
    v_position = a_position;
    v_shape = a_shape;
    v_stain = a_stain;
    v_sizes = a_sizes;
    gl_Position = u_to_clip * vec4(a_position, 1.0);
}
