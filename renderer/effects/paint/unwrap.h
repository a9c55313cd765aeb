/* A part's mesh with its paint UVs. Vertices are split along the seams between charts. */
#pragma once

#include "renderer/effects/paint/canvas.h"

struct tp_unwrapped_vertex {
    struct tp_vertex plain;
    float paint_uv[4]; /* on the front, then on the back */
    /* How fast U and V grow along each axis of chart space, in the atlas's metres a metre. Each
     * rate runs from -2 to 2: U's is the whole part, up to 1024, and V's the fraction. That keeps
     * every painted surface within GLES 2.0's eight attributes. */
    vec3s paint_axes;
};

struct tp_unwrapped {
    struct tp_digest key;
    TP_ARRAY(struct tp_unwrapped_vertex) vertices;
    TP_ARRAY(uint32_t) indices;
    bool has_square_faces; /* each is shaded flat, and looks along one of the mesh's axes */
};

/* To within a tenth of a degree. */
static inline bool tp_is_along_an_axis(vec3s way)
{
    return glms_vec3_max(glms_vec3_mul(way, way)) > 0.999997F * glms_vec3_norm2(way);
}

/* `part` is one of the body's, and is made of triangles. The result belongs to the cache. */
const struct tp_unwrapped *tp_unwrap(struct tp_cache *cache, const struct tp_canvas *canvas,
                                     const struct tp_body *body, const struct tp_part *part);
