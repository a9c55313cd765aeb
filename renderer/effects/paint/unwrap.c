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

static float pack_rates(float u, float v)
{
    const float steps = 1024;
    return roundf(glm_clamp_zo(u / 4 + 0.5F) * steps) + glm_clamp(v / 4 + 0.5F, 0.01F, 0.99F);
}

/* Each vertex takes the mean of its faces' gradients, by their areas. */
static void find_axes(struct tp_unwrapped *unwrapped, const struct tp_canvas *canvas)
{
    struct {
        vec3s rates[2];
        float area;
    } *sums = tp_alloc(unwrapped->vertices.count, sizeof(*sums));
    for (size_t first = 0; first < unwrapped->indices.count; first += 3) {
        const uint32_t *corners = &unwrapped->indices.items[first];
        struct tp_triangle face;
        for (int i = 0; i < 3; i++)
            face.corners[i] = glms_vec3_mul(unwrapped->vertices.items[corners[i]].plain.position,
                                            canvas->charts->scale);
        vec3s cross = tp_triangle_cross(&face);
        vec3s rates[2] = {0};
        for (int i = 1; i < 3; i++) {
            vec3s edge = glms_vec3_sub(face.corners[(i + 2) % 3], face.corners[(i + 1) % 3]);
            vec3s inward = glms_vec3_cross(glms_vec3_normalize(cross), edge);
            for (int axis = 0; axis < 2; axis++)
                rates[axis] =
                    tp_vec3_step(rates[axis], inward,
                                 unwrapped->vertices.items[corners[i]].paint_uv[axis] -
                                     unwrapped->vertices.items[corners[0]].paint_uv[axis]);
        }
        for (int i = 0; i < 3; i++) {
            for (int axis = 0; axis < 2; axis++)
                sums[corners[i]].rates[axis] =
                    glms_vec3_add(sums[corners[i]].rates[axis], rates[axis]);
            sums[corners[i]].area += glms_vec3_norm(cross);
        }
    }
    float metres = (float)canvas->atlas->size / canvas->atlas->density;
    for (size_t i = 0; i < unwrapped->vertices.count; i++) {
        float scale = sums[i].area > 0 ? metres / sums[i].area : 0;
        for (int axis = 0; axis < 3; axis++)
            unwrapped->vertices.items[i].paint_axes.raw[axis] =
                pack_rates(sums[i].rates[0].raw[axis] * scale, sums[i].rates[1].raw[axis] * scale);
    }
    free(sums);
}

static bool has_square_faces(const struct tp_mesh *mesh)
{
    for (size_t i = 0; i < mesh->indices.count; i++) {
        vec3s normal = mesh->vertices.items[mesh->indices.items[i]].normal;
        vec3s first = mesh->vertices.items[mesh->indices.items[i - i % 3]].normal;
        if (!tp_is_along_an_axis(normal) || glms_vec3_dot(normal, first) < 0.5F)
            return false;
    }
    return true;
}

const struct tp_unwrapped *tp_unwrap(struct tp_cache *cache, const struct tp_canvas *canvas,
                                     const struct tp_body *body, const struct tp_part *part)
{
    const struct tp_paint_atlas *atlas = canvas->atlas;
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
    find_axes(unwrapped, canvas);
    unwrapped->has_square_faces = has_square_faces(part->mesh);
    size_t bytes = unwrapped->vertices.room * sizeof(struct tp_unwrapped_vertex) +
                   unwrapped->indices.room * sizeof(uint32_t);
    return tp_cache_add(cache, &key, (struct tp_cache_item){unwrapped, bytes, destroy_unwrapped});
}
