/* Ear clipping. Only a hollow corner can lie inside an ear, and those are sorted along one axis, so
 * that an ear looks at few of them. */
#include "renderer/assets/model/polygon.h"

struct corner {
    vec2s place;
    uint32_t before;
    uint32_t after;
    bool clipped;
};

struct hollow {
    float x;
    uint32_t corner;
};

struct outline {
    struct corner *corners; /* counter-clockwise */
    TP_ARRAY(struct hollow) hollows;
};

static float turn(vec2s a, vec2s b, vec2s c)
{
    return glms_vec2_cross(glms_vec2_sub(b, a), glms_vec2_sub(c, b));
}

static float turn_at(const struct corner *corners, uint32_t index)
{
    const struct corner *corner = &corners[index];
    return turn(corners[corner->before].place, corner->place, corners[corner->after].place);
}

static void flatten(const struct tp_vertex *vertices, uint32_t count, struct corner *corners)
{
    vec3s area = glms_vec3_zero();
    for (uint32_t i = 2; i < count; i++) {
        area = glms_vec3_add(
            area, glms_vec3_cross(glms_vec3_sub(vertices[i - 1].position, vertices[0].position),
                                  glms_vec3_sub(vertices[i].position, vertices[0].position)));
    }
    int axis = fabsf(area.x) > fabsf(area.y) ? 0 : 1;
    axis = fabsf(area.z) > fabsf(area.raw[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < count; i++) {
        const float *position = vertices[i].position.raw;
        corners[i] =
            (struct corner){tp_vec2(position[(axis + 1) % 3],
                                    position[(axis + 2) % 3] * copysignf(1, area.raw[axis])),
                            (i + count - 1) % count, (i + 1) % count};
    }
}

static int by_x(const void *a, const void *b)
{
    return TP_ORDER(((const struct hollow *)a)->x, ((const struct hollow *)b)->x);
}

static bool is_ear(const struct outline *outline, uint32_t index)
{
    const struct corner *corners = outline->corners;
    vec2s a = corners[corners[index].before].place;
    vec2s b = corners[index].place;
    vec2s c = corners[corners[index].after].place;
    if (!(turn(a, b, c) > 0))
        return false;
    float left = glm_min(glm_min(a.x, b.x), c.x);
    float right = glm_max(glm_max(a.x, b.x), c.x);
    size_t low = 0;
    for (size_t high = outline->hollows.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (outline->hollows.items[middle].x < left)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < outline->hollows.count && outline->hollows.items[low].x <= right; low++) {
        const struct corner *other = &corners[outline->hollows.items[low].corner];
        vec2s point = other->place;
        if (!other->clipped && turn(a, b, point) >= 0 && turn(b, c, point) >= 0 &&
            turn(c, a, point) >= 0 && !glms_vec2_eqv(point, a) && !glms_vec2_eqv(point, b) &&
            !glms_vec2_eqv(point, c))
            return false;
    }
    return true;
}

static void add_triangle(struct tp_mesh *mesh, uint32_t first, uint32_t a, uint32_t b, uint32_t c)
{
    TP_PUSH(mesh->indices, first + a);
    TP_PUSH(mesh->indices, first + b);
    TP_PUSH(mesh->indices, first + c);
}

static void clip_ears(struct tp_mesh *mesh, uint32_t first, uint32_t count, struct outline *outline)
{
    struct corner *corners = outline->corners;
    uint32_t index = 1;
    /* An outline that crosses itself runs out of ears, and what is left of it becomes a fan. */
    for (uint32_t left = count, misses = 0; left > 2;) {
        struct corner *corner = &corners[index];
        if (misses < left && !is_ear(outline, index)) {
            misses++;
            index = corner->after;
            continue;
        }
        add_triangle(mesh, first, corner->before, index, corner->after);
        corners[corner->before].after = corner->after;
        corners[corner->after].before = corner->before;
        corner->clipped = true;
        misses = misses < left ? 0 : misses;
        left--;
        /* Passing over a corner keeps the ears small. */
        index = misses ? corner->after : corners[corner->after].after;
    }
}

void tp_polygon_triangulate(struct tp_mesh *mesh, uint32_t first, uint32_t count)
{
    if (count == 3) {
        add_triangle(mesh, first, 0, 1, 2);
        return;
    }
    struct outline outline = {tp_alloc(count, sizeof(struct corner))};
    flatten(mesh->vertices.items + first, count, outline.corners);
    for (uint32_t i = 0; i < count; i++) {
        if (turn_at(outline.corners, i) <= 0)
            TP_PUSH(outline.hollows, (struct hollow){outline.corners[i].place.x, i});
    }
    TP_SORT(outline.hollows, by_x);
    clip_ears(mesh, first, count, &outline);
    free(outline.hollows.items);
    free(outline.corners);
}
