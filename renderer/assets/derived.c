#include "renderer/assets/derived.h"

static void destroy_mesh(void *mesh)
{
    tp_mesh_finish(mesh);
    free(mesh);
}

/* `fill` gets a mesh that has the source's vertices and no indices. */
static const struct tp_mesh *derive(struct tp_cache *cache, const struct tp_mesh *source,
                                    const char *kind,
                                    void (*fill)(struct tp_mesh *, const struct tp_mesh *))
{
    struct tp_digest key = tp_digest_derive(kind, &source->key, sizeof(source->key));
    struct tp_mesh *mesh = tp_cache_find(cache, &key);
    if (mesh)
        return mesh;
    mesh = TP_NEW(struct tp_mesh);
    *mesh = (struct tp_mesh){key, source->primitive, .bounds = source->bounds, source->moves};
    TP_EACH (vertex, source->vertices)
        TP_PUSH(mesh->vertices, *vertex);
    fill(mesh, source);
    return tp_cache_add(cache, &key,
                        (struct tp_cache_item){mesh, tp_mesh_bytes(mesh), destroy_mesh});
}

/* The ways in which U grows and V shrinks, summed over the triangles at a vertex. */
struct flow {
    vec3s right;
    vec3s up;
};

static void add_flow(struct flow *flows, const struct tp_vertex *vertices, const uint32_t *corners)
{
    const struct tp_vertex *first = &vertices[corners[0]];
    vec3s a = glms_vec3_sub(vertices[corners[1]].position, first->position);
    vec3s b = glms_vec3_sub(vertices[corners[2]].position, first->position);
    vec2s s = glms_vec2_sub(vertices[corners[1]].uv, first->uv);
    vec2s t = glms_vec2_sub(vertices[corners[2]].uv, first->uv);
    float sign = glm_signf(s.x * t.y - s.y * t.x);
    vec3s right = tp_vec3_step(glms_vec3_scale(a, t.y), b, -s.y);
    vec3s up = tp_vec3_step(glms_vec3_scale(a, t.x), b, -s.x);
    for (int i = 0; i < 3; i++) {
        struct flow *flow = &flows[corners[i]];
        *flow =
            (struct flow){tp_vec3_step(flow->right, right, sign), tp_vec3_step(flow->up, up, sign)};
    }
}

static void set_tangent(struct tp_vertex *vertex, const struct flow *flow)
{
    vec3s normal = vertex->normal;
    vec3s tangent = tp_vec3_step(flow->right, normal, -glms_vec3_dot(normal, flow->right));
    if (!isnormal(glms_vec3_norm(tangent)))
        tangent =
            glms_vec3_cross(fabsf(normal.y) < 0.9F ? tp_vec3(0, 1, 0) : tp_vec3(0, 0, -1), normal);
    tp_vertex_set_tangent(vertex, tangent,
                          glms_vec3_dot(glms_vec3_cross(normal, tangent), flow->up));
}

static void fill_tangents(struct tp_mesh *mesh, const struct tp_mesh *source)
{
    TP_EACH (index, source->indices)
        TP_PUSH(mesh->indices, *index);
    struct flow *flows = tp_alloc(mesh->vertices.count, sizeof(*flows));
    for (size_t i = 0; i < tp_mesh_triangle_count(mesh); i++)
        add_flow(flows, mesh->vertices.items, &mesh->indices.items[3 * i]);
    TP_EACH (vertex, mesh->vertices) {
        if (!vertex->tangent[3])
            set_tangent(vertex, &flows[vertex - mesh->vertices.items]);
    }
    free(flows);
}

const struct tp_mesh *tp_mesh_with_tangents(struct tp_cache *cache, const struct tp_mesh *mesh)
{
    return derive(cache, mesh, "tangents", fill_tangents);
}

static void fill_edges(struct tp_mesh *mesh, const struct tp_mesh *source)
{
    mesh->primitive = TP_PRIMITIVE_LINES;
    for (size_t i = 0; i < source->indices.count; i++) {
        TP_PUSH(mesh->indices, source->indices.items[i]);
        TP_PUSH(mesh->indices, source->indices.items[i % 3 == 2 ? i - 2 : i + 1]);
    }
}

const struct tp_mesh *tp_mesh_edges(struct tp_cache *cache, const struct tp_mesh *mesh)
{
    return tp_mesh_triangle_count(mesh) ? derive(cache, mesh, "edges", fill_edges) : mesh;
}
