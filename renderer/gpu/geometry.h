/* Vertices for a draw: a mesh kept on the device, or memory that is streamed to it. */
#pragma once

#include "renderer/assets/mesh.h"
#include "renderer/gpu/gpu.h"

struct tp_attribute {
    const char *name;
    int components;
    size_t offset;
    bool bytes; /* read as 0 to 1; otherwise floats */
};

struct tp_layout {
    size_t stride;
    struct tp_attribute attributes[8]; /* ends at the first with no name */
};

/* a_position, a_normal, a_uv, a_color, a_tangent and a_uv2, from a struct tp_vertex. */
extern const struct tp_layout tp_vertex_layout;
/* a_position, from a vec2s. */
extern const struct tp_layout tp_plan_layout;

struct tp_batch;

struct tp_geometry {
    const struct tp_layout *layout;
    enum tp_primitive primitive;
    const void *vertices;
    size_t vertex_count;
    const uint32_t *indices; /* or NULL, to take the vertices in order */
    size_t index_count;
    /* If not NULL, the data is uploaded once and kept under this key, unless it is `streamed`. */
    const struct tp_digest *key;
    /* If not NULL, it makes the triangles from `vertices` as they are drawn, so that a pass that is
     * cached never pays for them. `key` then only tells which they are. */
    void (*generate)(const void *source, struct tp_batch *batch);
    bool moves;    /* it will be another at another time */
    bool streamed; /* `key` only tells which data it is */
};

struct tp_geometry tp_geometry_of(const struct tp_mesh *mesh);
/* A triangle that covers the target. a_position is in clip space. */
struct tp_geometry tp_geometry_screen(void);

/* Adds a triangle's three vertices. They are drawn in batches, so their number has no limit. */
void tp_batch_add(struct tp_batch *batch, const void *corners);

void tp_geometry_hash(const struct tp_geometry *geometry, struct tp_hasher *hasher);
/* Binds the geometry's vertex and index buffers. */
void tp_geometry_bind(struct tp_gpu *gpu, const struct tp_geometry *geometry);
/* The same for at least this many copies of indexed geometry that has a key, one after another. */
void tp_geometry_bind_copies(struct tp_gpu *gpu, const struct tp_geometry *geometry, size_t copies);
