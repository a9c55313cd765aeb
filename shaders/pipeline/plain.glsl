// A rigid surface with a colour, a texture and its vertices' colours.
#include "camera.glsl"
#include "color.glsl"
#include "material-maps.glsl"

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
    place_maps();
#if defined(TEXTURED) && defined(SECOND_UV)
    v_uv = (u_uv_transform * vec3(a_uv2, 1.0)).xy;
#elif defined(TEXTURED)
    v_uv = (u_uv_transform * vec3(a_uv, 1.0)).xy;
#elif defined(MESH_UV)
    v_uv = a_uv;
#endif
#if defined(VERTEX_COLORS) && defined(LINEAR_COLORS)
    v_color = vec4(to_linear(a_color.rgb), a_color.a);
#elif defined(VERTEX_COLORS)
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
uniform vec3 u_mapped_emission;
uniform sampler2D u_emission_map;
uniform HIGHP mat3 u_emission_place;

// With LINEAR_COLORS, all of these are in linear light. The device has then decoded a picture
// before filtering it, if it can.
vec4 color_of_texel(vec4 texel)
{
#if defined(LINEAR_COLORS) && __VERSION__ < 300
    texel.rgb = to_linear(texel.rgb);
#endif
    return texel;
}

Surface material_surface()
{
    vec4 color = u_color;
#ifdef VERTEX_COLORS
    color *= v_color;
#endif
#ifdef TEXTURED
    color *= color_of_texel(texture(u_texture, v_uv));
#endif
#ifdef MASKED
    if (color.a < u_alpha_cutoff)
        cut_hole();
#endif
#ifdef SOLID
    color.a = 1.0; // it is drawn among what is blended, but not for its alpha
#endif
    return Surface(color, surface_normal(), 1.0);
}

void emit(inout Surface surface)
{
#ifdef EMISSIVE
    surface.color.rgb += u_emission;
#endif
#ifdef EMISSION_MAP
    surface.color.rgb += u_mapped_emission * color_of_texel(mapped(u_emission_map, u_emission_place)).rgb;
#endif
}
#endif
