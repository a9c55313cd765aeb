// A rigid surface with a colour, a texture and its vertices' colours.
#include "camera.glsl"

#if defined(TEXTURED) || defined(MESH_UV)
varying HIGHP vec2 v_uv;
#endif
#ifdef VERTEX_COLORS
varying TIERP vec4 v_color;
#endif

#ifdef VERTEX_STAGE
uniform mat3 u_uv_transform;

Vertex material_vertex()
{
#if defined(TEXTURED)
    v_uv = (u_uv_transform * vec3(a_uv, 1.0)).xy;
#elif defined(MESH_UV)
    v_uv = a_uv;
#endif
#ifdef VERTEX_COLORS
    v_color = a_color;
#endif
    vec3 position = (u_to_world * vec4(a_position, 1.0)).xyz;
    return Vertex(position, u_normal_to_world * a_normal, u_to_clip * vec4(position, 1.0));
}
#else
uniform vec4 u_color;
uniform float u_alpha_cutoff;
uniform sampler2D u_texture;
uniform vec3 u_emission;

Surface material_surface()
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
    return Surface(color, surface_normal(), 1.0);
}

void emit(inout Surface surface)
{
#ifdef EMISSIVE
    surface.color.rgb += u_emission;
#endif
}
#endif
