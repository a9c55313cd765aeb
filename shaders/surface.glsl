// What object.vert hands to its fragment shaders, and a surface's own colour.
#include "common.glsl"

varying HIGHP vec3 v_position;
varying HIGHP float v_depth_share; // see depth_share
varying TIERP vec3 v_normal;
varying TIERP vec3 v_ambient; // on the front
varying TIERP vec3 v_sun;     // what full sunlight adds to that
#ifdef TEXTURED
varying HIGHP vec2 v_uv;
#endif
#ifdef VERTEX_COLORS
varying TIERP vec4 v_color;
#endif

#ifdef FRAGMENT_STAGE
uniform vec4 u_color;
uniform float u_alpha_cutoff;
uniform sampler2D u_texture;

// It discards the holes of a masked surface.
vec4 surface_color()
{
    vec4 color = u_color;
#ifdef VERTEX_COLORS
    color *= v_color;
#endif
#ifdef TEXTURED
    color *= texture(u_texture, v_uv);
#endif
#ifdef MASKED
    if (color.a < u_alpha_cutoff)
        discard;
#endif
    return color;
}

vec3 surface_normal()
{
    vec3 normal = v_normal * inversesqrt(larger(dot(v_normal, v_normal), 1e-4));
#ifdef DOUBLE_SIDED
    return gl_FrontFacing ? normal : -normal;
#else
    return normal;
#endif
}
#endif
