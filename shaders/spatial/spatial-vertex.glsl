// Runs a spatial shader's vertex().

#ifdef VERTEX_STAGE
attribute vec4 a_tangent;
attribute vec2 a_uv2;

uniform mat3 u_uv_transform;

mat3 basis_of(mat4 matrix)
{
    return mat3(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
}

void move_vertex(mat4 points, mat3 normals)
{
    gd_VERTEX = (points * vec4(gd_VERTEX, 1.0)).xyz;
    gd_NORMAL = unit(normals * gd_NORMAL);
    gd_TANGENT = unit(basis_of(points) * gd_TANGENT);
    gd_BINORMAL = unit(basis_of(points) * gd_BINORMAL);
}

void start_vertex()
{
    vec4 tangent = (a_tangent * 255.0 - 128.0) / 127.0;
    gd_VERTEX = a_position;
    gd_NORMAL = a_normal;
    gd_TANGENT = unit(tangent.xyz);
    gd_BINORMAL = cross(a_normal, gd_TANGENT) * tangent.w;
    gd_UV = (u_uv_transform * vec3(a_uv, 1.0)).xy;
    gd_UV2 = a_uv2;
#ifdef VERTEX_COLORS
    gd_COLOR = vec4(to_linear(a_color.rgb), a_color.a);
#else
    gd_COLOR = vec4(1.0);
#endif
    gd_ROUGHNESS = 1.0;
    gd_POSITION = vec4(0.0);
    gd_MODELVIEW_MATRIX = u_to_view * u_to_world;
    gd_MODELVIEW_NORMAL_MATRIX = basis_of(u_to_view) * model_normal_matrix();
    gd_PROJECTION_MATRIX = u_projection;
#if defined(MODE_world_vertex_coords) && !defined(MODE_skip_vertex_transform)
    move_vertex(u_to_world, u_normal_to_world);
#endif
}

// From whichever space vertex() works in.
void bring_to_world()
{
#if defined(MODE_skip_vertex_transform)
    move_vertex(u_from_view, basis_of(u_from_view));
#elif !defined(MODE_world_vertex_coords)
    mat4 points = u_to_world;
    mat3 normals = u_normal_to_world;
#ifdef VERTEX_SETS_MODELVIEW_MATRIX
    points = u_from_view * gd_MODELVIEW_MATRIX;
#endif
#ifdef VERTEX_SETS_MODELVIEW_NORMAL_MATRIX
    normals = basis_of(u_from_view) * gd_MODELVIEW_NORMAL_MATRIX;
#endif
    move_vertex(points, normals);
#endif
}

Vertex material_vertex()
{
    spatial_setup();
    start_vertex();
#ifdef HAS_vertex
    gd_vertex();
#endif
    bring_to_world();
#ifdef USES_UV
    v_uv = gd_UV;
#endif
#ifdef USES_UV2
    v_uv2 = gd_UV2;
#endif
#ifdef USES_COLOR
    v_color = gd_COLOR;
#endif
#ifdef HAS_TANGENTS
    v_tangent = gd_TANGENT;
    v_binormal = gd_BINORMAL;
#endif
#ifdef OWN_CLIP
    v_vertex = (u_to_view * vec4(gd_VERTEX, 1.0)).xyz;
#ifndef VERTEX_SETS_POSITION
    gd_POSITION = gd_PROJECTION_MATRIX * vec4(v_vertex, 1.0);
#endif
    vec4 drawn = u_from_view * (u_unprojection * gd_POSITION);
    return Vertex(drawn.xyz / drawn.w, gd_NORMAL, clip_for_gl(gd_POSITION));
#else
    return Vertex(gd_VERTEX, gd_NORMAL, u_to_clip * vec4(gd_VERTEX, 1.0));
#endif
}
#endif
