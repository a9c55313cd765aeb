// Flat geometry that is already in a map's clip space.

attribute vec3 a_position;
attribute vec3 a_data;
varying HIGHP vec3 v_data;

void main()
{
    v_data = a_data;
    gl_Position = vec4(a_position, 1.0);
}
