#include "renderer/gpu/geometry.h"

#include <string.h>

const struct tp_layout tp_vertex_layout = {
    sizeof(struct tp_vertex),
    {
        {"a_position", 3, offsetof(struct tp_vertex, position)},
        {"a_normal", 3, offsetof(struct tp_vertex, normal)},
        {"a_uv", 2, offsetof(struct tp_vertex, uv)},
        {"a_color", 4, offsetof(struct tp_vertex, color), .bytes = true},
        {"a_tangent", 4, offsetof(struct tp_vertex, tangent), .bytes = true},
        {"a_uv2", 2, offsetof(struct tp_vertex, uv2)},
    },
};

const struct tp_layout tp_plan_layout = {sizeof(vec2s), {{"a_position", 2}}};

struct tp_geometry tp_geometry_of(const struct tp_mesh *mesh)
{
    return (struct tp_geometry){
        .layout = &tp_vertex_layout,
        .primitive = mesh->primitive,
        .vertices = mesh->vertices.items,
        .vertex_count = mesh->vertices.count,
        .indices = mesh->indices.items,
        .index_count = mesh->indices.count,
        .key = &mesh->key,
        .moves = mesh->moves,
        .streamed = mesh->moves,
    };
}

struct tp_geometry tp_geometry_screen(void)
{
    static const vec2s corners[] = {{{-1, -1}}, {{3, -1}}, {{-1, 3}}};
    static const struct tp_digest key = {"screen triangle"};
    return (struct tp_geometry){&tp_plan_layout, .vertices = corners,
                                .vertex_count = TP_COUNT(corners), .key = &key};
}

void tp_geometry_hash(const struct tp_geometry *geometry, struct tp_hasher *hasher)
{
    size_t shape[] = {geometry->primitive, geometry->vertex_count, geometry->index_count};
    TP_HASH(hasher, shape);
    if (geometry->key) {
        TP_HASH(hasher, *geometry->key);
    } else if (geometry->vertex_count) {
        tp_hasher_add(hasher, geometry->vertices, shape[1] * geometry->layout->stride);
        if (geometry->indices)
            tp_hasher_add(hasher, geometry->indices, shape[2] * sizeof(*geometry->indices));
    }
}

static void bind_buffers(const GLuint buffers[2])
{
    tp_gl.BindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    tp_gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
}

/* Returns the bytes sent. */
static size_t upload(const struct tp_geometry *geometry, const GLuint buffers[2], GLenum usage)
{
    size_t vertex_bytes = geometry->vertex_count * geometry->layout->stride;
    size_t index_bytes = geometry->index_count * sizeof(*geometry->indices);
    bind_buffers(buffers);
    tp_gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, geometry->vertices, usage);
    if (geometry->indices)
        tp_gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, geometry->indices,
                         usage);
    return vertex_bytes + index_bytes;
}

static void destroy_buffers(void *buffers)
{
    tp_gl.DeleteBuffers(2, buffers);
    free(buffers);
}

void tp_geometry_bind(struct tp_gpu *gpu, const struct tp_geometry *geometry)
{
    if (!geometry->key || geometry->streamed) {
        upload(geometry, gpu->stream_buffers, GL_STREAM_DRAW);
        return;
    }
    GLuint *buffers = tp_cache_find(gpu->cache, geometry->key);
    if (buffers) {
        bind_buffers(buffers);
        return;
    }
    buffers = tp_alloc(2, sizeof(*buffers));
    tp_gl.GenBuffers(2, buffers);
    size_t bytes = upload(geometry, buffers, GL_STATIC_DRAW);
    tp_cache_add(gpu->cache, geometry->key,
                 (struct tp_cache_item){buffers, bytes, destroy_buffers});
}

void tp_geometry_bind_copies(struct tp_gpu *gpu, const struct tp_geometry *geometry, size_t copies)
{
    /* A power of two, so that the number in view can change with no new buffers. */
    size_t count = 1;
    while (count < copies)
        count *= 2;
    struct tp_hasher hasher = tp_hasher_start("copies");
    TP_HASH(&hasher, *geometry->key);
    TP_HASH(&hasher, count);
    struct tp_digest key = tp_hasher_end(&hasher);
    const GLuint *buffers = tp_cache_find(gpu->cache, &key);
    if (buffers) {
        bind_buffers(buffers);
        return;
    }
    size_t vertex_bytes = geometry->vertex_count * geometry->layout->stride;
    char *vertices = tp_alloc(count, vertex_bytes);
    uint32_t *indices = tp_alloc(count * geometry->index_count, sizeof(*indices));
    for (size_t copy = 0; copy < count; copy++) {
        memcpy(vertices + copy * vertex_bytes, geometry->vertices, vertex_bytes);
        for (size_t i = 0; i < geometry->index_count; i++)
            indices[copy * geometry->index_count + i] =
                (uint32_t)(copy * geometry->vertex_count) + geometry->indices[i];
    }
    tp_geometry_bind(gpu, &(struct tp_geometry){geometry->layout, geometry->primitive, vertices,
                                                count * geometry->vertex_count, indices,
                                                count * geometry->index_count, &key,
                                                .streamed = geometry->streamed});
    free(vertices);
    free(indices);
}
