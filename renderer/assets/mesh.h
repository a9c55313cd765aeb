/* Indexed geometry. Triangles face the side from which they wind counter-clockwise. */
#pragma once

#include "common/digest.h"
#include "common/math.h"

struct tp_vertex {
    vec3s position;
    vec3s normal;
    vec2s uv;
    uint8_t color[4]; /* sRGB, straight alpha */
    /* Along U, as 128 + 127 times each component; then 255 where the normal's cross product with it
     * points up the picture, 1 where down, and 0 where there is no tangent. */
    uint8_t tangent[4];
    vec2s uv2;
};

/* `side` is negative where the texture is mirrored. */
static inline void tp_vertex_set_tangent(struct tp_vertex *vertex, vec3s tangent, float side)
{
    float length = glms_vec3_norm(tangent);
    tangent = isnormal(length) ? glms_vec3_divs(tangent, length) : tp_vec3(1, 0, 0);
    for (int i = 0; i < 3; i++)
        vertex->tangent[i] = (uint8_t)lrintf(128 + 127 * tangent.raw[i]);
    vertex->tangent[3] = side < 0 ? 1 : UINT8_MAX;
}

static inline vec4s tp_vertex_tangent(const struct tp_vertex *vertex)
{
    vec4s bytes = {
        {vertex->tangent[0], vertex->tangent[1], vertex->tangent[2], vertex->tangent[3]}};
    return glms_vec4_divs(glms_vec4_subs(bytes, 128), 127);
}

enum tp_primitive {
    TP_PRIMITIVE_TRIANGLES,
    TP_PRIMITIVE_LINES,
    TP_PRIMITIVE_POINTS,
};

/* Zero is an empty triangle mesh. */
struct tp_mesh {
    struct tp_digest key; /* equal keys mean equal geometry */
    enum tp_primitive primitive;
    TP_ARRAY(struct tp_vertex) vertices;
    TP_ARRAY(uint32_t) indices;
    struct tp_box bounds;
    bool moves; /* it will be another at another time, so it is not worth keeping on a device */
};

void tp_mesh_finish(struct tp_mesh *mesh);

/* Adds a white vertex, and returns its index. */
uint32_t tp_mesh_add_vertex(struct tp_mesh *mesh, vec3s position, vec3s normal, vec2s uv);
/* Leaves out a triangle that has two corners in one place. */
void tp_mesh_add_triangle(struct tp_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);
void tp_mesh_add_quad(struct tp_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
/* Adds a flat convex face of a shape in the unit cube, textured as the side of the cube that it
 * most nearly faces. */
void tp_mesh_add_face(struct tp_mesh *mesh, const vec3s *corners, size_t count);
/* Gives each triangle vertices of its own, with its own normal. */
void tp_mesh_facet(struct tp_mesh *mesh);
/* The same vertices, one for each index, with the mesh left as it is. */
void tp_mesh_write_facets(const struct tp_mesh *mesh, struct tp_vertex *vertices);
void tp_mesh_measure(struct tp_mesh *mesh);
size_t tp_mesh_bytes(const struct tp_mesh *mesh);

static inline size_t tp_mesh_triangle_count(const struct tp_mesh *mesh)
{
    return mesh->primitive == TP_PRIMITIVE_TRIANGLES ? mesh->indices.count / 3 : 0;
}

/* How many triangles, lines or points it has. */
static inline size_t tp_mesh_primitive_count(const struct tp_mesh *mesh)
{
    return mesh->indices.count / (3 - (size_t)mesh->primitive);
}
