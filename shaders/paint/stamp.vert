// Lays a dab's rectangle on a paint map.
#include "stamp.glsl"

attribute vec2 a_uv;
attribute vec3 a_floor;
attribute vec3 a_rise;
attribute vec4 a_travel;
attribute vec4 a_ink;
attribute vec4 a_cell;

void main()
{
    v_uv = vec4(a_uv, a_cell.xy);
    v_extra = a_cell.zw;
    v_floor = a_floor;
    v_rise = a_rise;
    v_travel = a_travel;
    // Whole bytes, so that every texel of a colour gets the same one. 0 is kept for no hue.
    v_ink = vec4(max(floor(a_ink.x * 255.0 + 0.5), 1.0) / 255.0, a_ink.yzw);
    gl_Position = vec4(a_uv * 2.0 - 1.0, 0.0, 1.0);
}
