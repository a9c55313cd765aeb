#include "renderer/effects/paint/parting.h"

#include <string.h>

#include "common/transform.h"

/* A dab shows no farther than this many radii, and then this many texels. */
static const float REACH_RADII = 1.1F;
static const float REACH_TEXELS = 3;
/* A halved edge bulges by this share of the shortest. Otherwise, once its middle was rounded on the
 * screen, a crack would open beside the next triangle. */
static const float OVERLAP = 1.0F / 2048;
static const float GREATEST_BULGE = 0.02F; /* of a triangle's height */

struct parter {
    struct tp_parting parting;
    const mat4s *to_world;
    float shortest_edge;
    /* A stack of lists of balls: the dabs that reach a triangle follow those of its parent. */
    TP_ARRAY(vec4s) reaches;
};

static void add_triangle(struct tp_indices *indices, const uint32_t corners[3])
{
    for (int i = 0; i < 3; i++)
        TP_PUSH(*indices, corners[i]);
}

/* Only then does a new vertex leave the shading as it was. */
static bool is_even(const struct parter *parter, const uint32_t corners[3])
{
    const struct tp_vertex *first = &parter->parting.vertices.items[corners[0]].plain;
    for (int i = 1; i < 3; i++) {
        const struct tp_vertex *other = &parter->parting.vertices.items[corners[i]].plain;
        if (!glms_vec3_eqv(first->normal, other->normal) ||
            memcmp(first->color, other->color, sizeof(first->color)) != 0 ||
            memcmp(first->tangent, other->tangent, sizeof(first->tangent)) != 0)
            return false;
    }
    return true;
}

/* Moves a vertex by `share` of the way to another. */
static void approach(struct tp_unwrapped_vertex *vertex, const struct tp_unwrapped_vertex *other,
                     float share)
{
    vertex->plain.position = glms_vec3_lerp(vertex->plain.position, other->plain.position, share);
    vertex->plain.uv = glms_vec2_lerp(vertex->plain.uv, other->plain.uv, share);
    vertex->plain.uv2 = glms_vec2_lerp(vertex->plain.uv2, other->plain.uv2, share);
    for (size_t i = 0; i < TP_COUNT(vertex->paint_uv); i++)
        vertex->paint_uv[i] = glm_lerp(vertex->paint_uv[i], other->paint_uv[i], share);
}

/* Pushes those of the reaches from `first` on that touch the triangle. */
static void push_reaches(struct parter *parter, const struct tp_triangle *triangle, size_t first)
{
    struct tp_box bounds = tp_triangle_bounds(triangle);
    bool has_area = glms_vec3_norm2(tp_triangle_cross(triangle)) > 0;
    for (size_t i = first, end = parter->reaches.count; i < end && has_area; i++) {
        vec4s ball = parter->reaches.items[i];
        vec3s center = glms_vec3(ball);
        if (tp_box_distance2(&bounds, center) < ball.w * ball.w &&
            glms_vec3_distance(tp_triangle_nearest(triangle, center), center) < ball.w)
            TP_PUSH(parter->reaches, ball);
    }
}

/* The corner at which it starts. */
static int longest_edge(const struct tp_triangle *triangle, float *length)
{
    int longest = 0;
    *length = 0;
    for (int i = 0; i < 3; i++) {
        float own = glms_vec3_distance(triangle->corners[i], triangle->corners[(i + 1) % 3]);
        longest = own > *length ? i : longest;
        *length = fmaxf(own, *length);
    }
    return longest;
}

/* Halves a triangle for as long as that frees some of it. */
static void part(struct parter *parter, const uint32_t corners[3], size_t first_reach)
{
    struct tp_parting *parting = &parter->parting;
    struct tp_triangle triangle;
    for (int i = 0; i < 3; i++)
        triangle.corners[i] = tp_transform_point(
            parter->to_world, parting->vertices.items[corners[i]].plain.position);
    size_t own_reaches = parter->reaches.count;
    push_reaches(parter, &triangle, first_reach);
    if (parter->reaches.count == own_reaches) {
        add_triangle(&parting->bare, corners);
        return;
    }
    struct tp_parting before = *parting;
    float length;
    int start = longest_edge(&triangle, &length);
    if (length > parter->shortest_edge && is_even(parter, corners)) {
        uint32_t from = corners[start];
        uint32_t to = corners[(start + 1) % 3];
        uint32_t apex = corners[(start + 2) % 3];
        float height = glms_vec3_norm(tp_triangle_cross(&triangle)) / length;
        float bulge = fminf(OVERLAP * parter->shortest_edge / height, GREATEST_BULGE);
        struct tp_unwrapped_vertex vertex = parting->vertices.items[from];
        approach(&vertex, &parting->vertices.items[to], 0.5F);
        approach(&vertex, &parting->vertices.items[apex], -bulge);
        uint32_t middle = (uint32_t)parting->vertices.count;
        TP_PUSH(parting->vertices, vertex);
        part(parter, (uint32_t[]){from, middle, apex}, own_reaches);
        part(parter, (uint32_t[]){middle, to, apex}, own_reaches);
    }
    if (parting->bare.count == before.bare.count) {
        parting->vertices.count = before.vertices.count;
        parting->painted.count = before.painted.count;
        add_triangle(&parting->painted, corners);
    }
    parter->reaches.count = own_reaches;
}

struct tp_parting tp_part_by_paint(const struct tp_unwrapped *mesh, const struct tp_body *body,
                                   const struct tp_canvas *canvas, const struct tp_dabs *dabs,
                                   float shortest_edge)
{
    struct parter parter = {.to_world = &body->matrix, .shortest_edge = shortest_edge};
    TP_EACH (delivery, canvas->deliveries) {
        const struct tp_dab *dab = &dabs->items[*delivery];
        float reach = REACH_RADII * dab->radius + REACH_TEXELS / canvas->atlas->density;
        if (dab->tool == TP_TOOL_PAINT)
            TP_PUSH(parter.reaches, glms_vec4(dab->position, reach));
    }
    TP_EACH (vertex, mesh->vertices)
        TP_PUSH(parter.parting.vertices, *vertex);
    for (size_t i = 0; i < mesh->indices.count && parter.parting.vertices.items; i += 3)
        part(&parter, &mesh->indices.items[i], 0);
    free(parter.reaches.items);
    return parter.parting;
}
