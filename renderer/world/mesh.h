/* Indexed geometry. Triangles face the side from which they wind counter-clockwise. */
#pragma once

#include "renderer/base/digest.h"
#include "renderer/base/math.h"

struct tp_vertex {
    vec3s position;
    vec3s normal;
    vec2s uv;
    uint8_t color[4]; /* sRGB, straight alpha */
};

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
};

void tp_mesh_finish(struct tp_mesh *mesh);

static inline size_t tp_mesh_triangle_count(const struct tp_mesh *mesh)
{
    return mesh->primitive == TP_PRIMITIVE_TRIANGLES ? mesh->indices.count / 3 : 0;
}
