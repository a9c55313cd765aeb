/* Cuts a mesh's triangles with the surface. */
#include "renderer/effects/water/slice.h"

enum {
    MOST_HALVINGS = 24
};

struct cutter {
    struct tp_slice *slice;
    const struct tp_cut *cut;
    bool mirrored;
};

/* From the lower end always, so that two triangles find the same point on a shared edge. */
static vec2s crossing(vec3s below, vec3s above, float level)
{
    return glms_vec2_lerp(tp_plan(below), tp_plan(above), (level - below.y) / (above.y - below.y));
}

static void cut_level(const struct cutter *cutter, const vec3s corners[3])
{
    float level = cutter->cut->level;
    struct tp_segment segment = {0};
    bool crosses = false;
    for (int edge = 0; edge < 3; edge++) {
        vec3s start = corners[edge];
        vec3s end = corners[(edge + 1) % 3];
        bool rises = end.y > level;
        if (rises == (start.y > level))
            continue;
        *(rises != cutter->mirrored ? &segment.from : &segment.to) =
            rises ? crossing(start, end, level) : crossing(end, start, level);
        crosses = true;
    }
    if (crosses)
        TP_PUSH(cutter->slice->segments, segment);
}

/* The longest edge that spans more than a facet of the waves, or -1. It asks nothing of an edge but
 * its own ends, so neighbours halve a shared one alike. */
static int coarse_edge(const struct tp_swell *swell, const vec3s corners[3])
{
    int coarsest = -1;
    float longest = fminf(swell->step.x, swell->step.y);
    for (int edge = 0; edge < 3; edge++) {
        struct tp_rect span = {tp_plan(corners[edge]), tp_plan(corners[edge])};
        tp_rect_add(&span, tp_plan(corners[(edge + 1) % 3]));
        float length = glms_vec2_norm(tp_rect_size(span));
        if (length > longest && tp_rects_meet(span, tp_swell_rect(swell))) {
            coarsest = edge;
            longest = length;
        }
    }
    return coarsest;
}

/* A small triangle is lowered by the waves at its corners, and then cut as in a calm. */
static void cut_swell(const struct cutter *cutter, const vec3s corners[3], int halvings)
{
    const struct tp_swell *swell = cutter->cut->swell;
    if (fminf(corners[0].y, fminf(corners[1].y, corners[2].y)) >
            cutter->cut->level + swell->height ||
        fmaxf(corners[0].y, fmaxf(corners[1].y, corners[2].y)) < cutter->cut->level - swell->height)
        return;
    int edge = halvings < MOST_HALVINGS ? coarse_edge(swell, corners) : -1;
    if (edge < 0) {
        vec3s lowered[] = {corners[0], corners[1], corners[2]};
        for (int i = 0; i < 3; i++)
            lowered[i].y -= tp_swell_rise(swell, tp_plan(corners[i]));
        cut_level(cutter, lowered);
        return;
    }
    vec3s start = corners[edge];
    vec3s end = corners[(edge + 1) % 3];
    vec3s middle = glms_vec3_center(start, end);
    cut_swell(cutter, (vec3s[]){start, middle, corners[(edge + 2) % 3]}, halvings + 1);
    cut_swell(cutter, (vec3s[]){middle, end, corners[(edge + 2) % 3]}, halvings + 1);
}

void tp_cut_mesh(struct tp_slice *slice, const struct tp_mesh *mesh, const mat4s *matrix,
                 const struct tp_cut *cut)
{
    const struct cutter cutter = {slice, cut, tp_is_mirror(matrix)};
    vec3s *points = tp_alloc(mesh->vertices.count, sizeof(*points));
    for (size_t i = 0; i < mesh->vertices.count; i++)
        points[i] = tp_transform_point(matrix, mesh->vertices.items[i].position);
    for (size_t i = 0; i < tp_mesh_triangle_count(mesh); i++) {
        const uint32_t *indices = &mesh->indices.items[3 * i];
        const vec3s corners[] = {points[indices[0]], points[indices[1]], points[indices[2]]};
        if (cut->swell)
            cut_swell(&cutter, corners, 0);
        else
            cut_level(&cutter, corners);
    }
    free(points);
}
