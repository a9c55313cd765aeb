// One triangle over the whole target, at the far plane.

attribute vec2 a_position;
varying HIGHP vec2 v_uv;

void main()
{
    v_uv = a_position * 0.5 + 0.5;
    gl_Position = vec4(a_position, 1.0, 1.0);
}
