// The camera, as Godot's Forward+ renderer has it. Its clip space has Y down, and depth from 1 at
// the near plane to 0 at the far one. Pixels count from the top left.

uniform HIGHP mat4 u_to_view;
uniform HIGHP mat4 u_from_view;
uniform HIGHP mat4 u_projection;
uniform HIGHP mat4 u_unprojection;
uniform HIGHP vec2 u_viewport;
uniform HIGHP vec4 u_window; // a scale and an offset, from GL's pixels to Godot's
uniform HIGHP vec3 u_zoom;   // an offset and a scale, with which a pick magnifies its pixel

HIGHP vec3 way_in_view(HIGHP vec3 way)
{
    return (u_to_view * vec4(way, 0.0)).xyz;
}

HIGHP vec3 way_in_world(HIGHP vec3 way)
{
    return (u_from_view * vec4(way, 0.0)).xyz;
}

HIGHP vec3 unit(HIGHP vec3 way)
{
    return way * inversesqrt(max(dot(way, way), 1e-20));
}

HIGHP vec4 clip_for_gl(HIGHP vec4 clip)
{
    return vec4(vec2(clip.x, -clip.y) * u_zoom.z + u_zoom.xy * clip.w, clip.w - 2.0 * clip.z, clip.w);
}
