// Places a part of a body.
#include "camera.glsl"
#include "light.glsl"
#include "surface.glsl"
#ifdef PAINTED
#include "paint.glsl"
#endif

attribute vec3 a_position;
attribute vec3 a_normal;
attribute vec2 a_uv;
attribute vec4 a_color;
attribute vec4 a_paint_uv;

uniform mat4 u_to_world;
uniform mat3 u_normal_to_world;
uniform mat3 u_uv_transform;

const float POINT_PIXELS = 3.0;

void main()
{
    vec3 normal = u_normal_to_world * a_normal;
    normal /= max(length(normal), 1e-20);
    v_normal = normal;
    v_position = (u_to_world * vec4(a_position, 1.0)).xyz;
    v_depth_share = depth_share(v_position);
    v_ambient = ambient_on(normal);
    v_sun = sun_over(v_ambient);
#ifdef TEXTURED
    v_uv = (u_uv_transform * vec3(a_uv, 1.0)).xy;
#endif
#ifdef VERTEX_COLORS
    v_color = a_color;
#endif
#ifdef PAINTED
    v_paint_uv = a_paint_uv;
    v_paint_uv_inside = a_paint_uv;
#endif
#ifdef DOUBLE_SIDED
    normal *= sign(dot(normal, u_to_sun));
#endif
    place_shadow(v_position, normal);
    gl_Position = u_to_clip * vec4(v_position, 1.0);
    gl_PointSize = POINT_PIXELS;
}
