/* A part's mesh with its paint UVs. Vertices are split along the seams between charts. */
#pragma once

#include "renderer/effects/paint/atlas.h"

struct tp_unwrapped_vertex {
    struct tp_vertex plain;
    float paint_uv[4]; /* on the front, then on the back */
};

struct tp_unwrapped {
    struct tp_digest key;
    TP_ARRAY(struct tp_unwrapped_vertex) vertices;
    TP_ARRAY(uint32_t) indices;
};

/* `part` is one of the body's, and is made of triangles. The result belongs to the cache. */
const struct tp_unwrapped *tp_unwrap(struct tp_cache *cache, const struct tp_paint_atlas *atlas,
                                     const struct tp_body *body, const struct tp_part *part);
