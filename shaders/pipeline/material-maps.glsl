// A model's maps beyond its colour. Each has a place: a transform of the UVs, whose last element is
// 1 for the second set and 0 for the first.
#include "common.glsl"

#if defined(MAPPED) || defined(TANGENTS)
varying HIGHP vec4 v_map_uvs;
#endif
#ifdef TANGENTS
varying TIERP vec4 v_tangent;
#endif

#ifdef VERTEX_STAGE
attribute vec2 a_uv2;
attribute vec4 a_tangent;

uniform float u_handedness; // -1 where the body is mirrored

void place_maps()
{
#if defined(MAPPED) || defined(TANGENTS)
    v_map_uvs = vec4(a_uv, a_uv2);
#endif
#ifdef TANGENTS
    vec4 tangent = (a_tangent * 255.0 - 128.0) / 127.0;
    vec3 along = (u_to_world * vec4(tangent.xyz, 0.0)).xyz;
    v_tangent = vec4(along / max(length(along), 1e-20), tangent.w * u_handedness);
#endif
}
#else
vec4 mapped(sampler2D map, HIGHP mat3 place)
{
#if defined(MAPPED) || defined(TANGENTS)
    HIGHP vec2 uv = place[2].z > 0.5 ? v_map_uvs.zw : v_map_uvs.xy;
#else
    HIGHP vec2 uv = vec2(0.0);
#endif
    return texture(map, (place * vec3(uv, 1.0)).xy);
}

// The normal that a texel of a normal map gives.
vec3 bent_normal(vec3 texel, float scale)
{
    vec3 normal = surface_normal();
#ifdef TANGENTS
    vec3 lean = (2.0 * texel - 1.0) * vec3(scale, scale, 1.0);
    vec3 tangent = v_tangent.xyz - normal * dot(normal, v_tangent.xyz);
    tangent *= inversesqrt(larger(dot(tangent, tangent), 1e-4));
    vec3 up = cross(normal, tangent) * sign(v_tangent.w);
#ifdef DOUBLE_SIDED
    tangent = gl_FrontFacing ? tangent : -tangent;
#endif
    normal = lean.x * tangent + lean.y * up + lean.z * normal;
    normal *= inversesqrt(larger(dot(normal, normal), 1e-4));
#endif
    return normal;
}
#endif
