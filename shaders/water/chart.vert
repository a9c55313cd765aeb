// Flat geometry that is already in a map's clip space.

attribute vec3 a_position;
attribute vec3 a_data;
varying HIGHP vec3 v_data;
varying HIGHP vec2 v_uv;

void main()
{
    v_data = a_data;
    v_uv = a_position.xy * 0.5 + 0.5;
    gl_Position = vec4(a_position, 1.0);
}
