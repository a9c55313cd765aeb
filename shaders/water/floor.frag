// The depth below the surface in three channels, and its weight in the fourth.
#include "spread.glsl"
#include "surface.glsl"

uniform HIGHP vec2 u_floor; // the water's level, and 1 / the greatest depth stored

void main()
{
    material_surface();
    HIGHP float depth = (u_floor.x - v_position.y) * u_floor.y;
    frag_color = vec4(spread(depth, 3.0).rgb, step(0.0, depth));
}
