#include "renderer/effects/paint/unwrap.h"

#include <string.h>

static void destroy_unwrapped(void *value)
{
    struct tp_unwrapped *unwrapped = value;
    free(unwrapped->vertices.items);
    free(unwrapped->indices.items);
    free(unwrapped);
}

static bool has_uv(const struct tp_unwrapped_vertex *vertex, vec4s uv)
{
    const float *own = vertex->paint_uv;
    return glms_vec4_eqv((vec4s){{own[0], own[1], own[2], own[3]}}, uv);
}

/* A corner shares the latest copy of its vertex, if that has the same UVs. */
static void split(struct tp_unwrapped *unwrapped, const struct tp_mesh *mesh, const vec4s *uvs)
{
    uint32_t *copies = tp_alloc(mesh->vertices.count, sizeof(*copies)); /* 1 + the index, or 0 */
    for (size_t i = 0; i < 3 * tp_mesh_triangle_count(mesh); i++) {
        uint32_t original = mesh->indices.items[i];
        uint32_t *copy = &copies[original];
        if (!unwrapped->vertices.count || !*copy ||
            !has_uv(&unwrapped->vertices.items[*copy - 1], uvs[i])) {
            struct tp_unwrapped_vertex vertex = {mesh->vertices.items[original]};
            memcpy(vertex.paint_uv, uvs[i].raw, sizeof(vertex.paint_uv));
            TP_PUSH(unwrapped->vertices, vertex);
            *copy = (uint32_t)unwrapped->vertices.count;
        }
        TP_PUSH(unwrapped->indices, *copy - 1);
    }
    free(copies);
}

const struct tp_unwrapped *tp_unwrap(struct tp_cache *cache, const struct tp_paint_atlas *atlas,
                                     const struct tp_body *body, const struct tp_part *part)
{
    size_t first_face = 0;
    for (const struct tp_part *earlier = body->parts; earlier < part; earlier++)
        first_face += tp_mesh_triangle_count(earlier->mesh);
    struct tp_hasher hasher = tp_hasher_start("unwrapped");
    TP_HASH(&hasher, atlas->key);
    TP_HASH(&hasher, part->mesh->key);
    TP_HASH(&hasher, first_face);
    struct tp_digest key = tp_hasher_end(&hasher);
    struct tp_unwrapped *unwrapped = tp_cache_find(cache, &key);
    if (unwrapped)
        return unwrapped;

    unwrapped = TP_NEW(struct tp_unwrapped);
    unwrapped->key = key;
    split(unwrapped, part->mesh, atlas->uvs + 3 * first_face);
    size_t bytes = unwrapped->vertices.room * sizeof(struct tp_unwrapped_vertex) +
                   unwrapped->indices.room * sizeof(uint32_t);
    return tp_cache_add(cache, &key, (struct tp_cache_item){unwrapped, bytes, destroy_unwrapped});
}
