#include "renderer/assets/mesh.h"

void tp_mesh_finish(struct tp_mesh *mesh)
{
    free(mesh->vertices.items);
    free(mesh->indices.items);
    *mesh = (struct tp_mesh){0};
}

uint32_t tp_mesh_add_vertex(struct tp_mesh *mesh, vec3s position, vec3s normal, vec2s uv)
{
    TP_PUSH(mesh->vertices,
            (struct tp_vertex){position, normal, uv, {255, 255, 255, 255}, .uv2 = uv});
    return (uint32_t)mesh->vertices.count - 1;
}

void tp_mesh_add_triangle(struct tp_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t corners[3] = {a, b, c};
    const struct tp_vertex *vertices = mesh->vertices.items;
    for (int i = 0; i < 3; i++) {
        if (glms_vec3_eqv(vertices[corners[i]].position, vertices[corners[(i + 1) % 3]].position))
            return;
    }
    for (int i = 0; i < 3; i++)
        TP_PUSH(mesh->indices, corners[i]);
}

void tp_mesh_add_quad(struct tp_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    tp_mesh_add_triangle(mesh, a, b, c);
    tp_mesh_add_triangle(mesh, a, c, d);
}

static vec3s polygon_normal(const vec3s *corners, size_t count)
{
    vec3s area = glms_vec3_zero();
    for (size_t i = 2; i < count; i++) {
        area = glms_vec3_add(area, glms_vec3_cross(glms_vec3_sub(corners[i - 1], corners[0]),
                                                   glms_vec3_sub(corners[i], corners[0])));
    }
    float length = glms_vec3_norm(area);
    return isnormal(length) ? glms_vec3_scale(area, 1 / length) : tp_vec3(0, 1, 0);
}

/* Pictures stand upright on the sides, and on the top as they are seen from the front. */
static vec2s cube_uv(vec3s point, vec3s normal)
{
    vec3s lean = glms_vec3_abs(normal);
    if (lean.y > lean.x && lean.y > lean.z)
        return tp_vec2(0.5F + point.x, 0.5F + point.z * copysignf(1, normal.y));
    float across =
        lean.x > lean.z ? -point.z * copysignf(1, normal.x) : point.x * copysignf(1, normal.z);
    return tp_vec2(0.5F + across, 0.5F - point.y);
}

void tp_mesh_add_face(struct tp_mesh *mesh, const vec3s *corners, size_t count)
{
    vec3s normal = polygon_normal(corners, count);
    uint32_t first = (uint32_t)mesh->vertices.count;
    for (size_t i = 0; i < count; i++) {
        uint32_t last = tp_mesh_add_vertex(mesh, corners[i], normal, cube_uv(corners[i], normal));
        if (i >= 2)
            tp_mesh_add_triangle(mesh, first, last - 1, last);
    }
}

void tp_mesh_write_facets(const struct tp_mesh *mesh, struct tp_vertex *vertices)
{
    for (size_t first = 0; first < mesh->indices.count; first += 3) {
        vec3s corners[3];
        for (size_t i = 0; i < 3; i++) {
            vertices[first + i] = mesh->vertices.items[mesh->indices.items[first + i]];
            corners[i] = vertices[first + i].position;
        }
        vec3s normal = polygon_normal(corners, 3);
        for (size_t i = first; i < first + 3; i++)
            vertices[i].normal = normal;
    }
}

void tp_mesh_facet(struct tp_mesh *mesh)
{
    struct tp_vertex *vertices = tp_alloc(mesh->indices.count, sizeof(*vertices));
    tp_mesh_write_facets(mesh, vertices);
    for (uint32_t i = 0; i < mesh->indices.count; i++)
        mesh->indices.items[i] = i;
    free(mesh->vertices.items);
    mesh->vertices.items = vertices;
    mesh->vertices.count = mesh->vertices.room = mesh->indices.count;
}

void tp_mesh_measure(struct tp_mesh *mesh)
{
    mesh->bounds = tp_box_empty();
    TP_EACH (index, mesh->indices)
        tp_box_add(&mesh->bounds, mesh->vertices.items[*index].position);
}

size_t tp_mesh_bytes(const struct tp_mesh *mesh)
{
    return mesh->vertices.room * sizeof(struct tp_vertex) + mesh->indices.room * sizeof(uint32_t);
}
