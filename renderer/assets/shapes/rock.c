/* A rock is cut from a block: broad faces all round, and then chips off the corners. */
#include "renderer/assets/shapes/builders.h"

enum {
    BLOCK_FACES = 6,
    BROAD_CUTS = 15,
    CHIPS = 14,
    MAX_FACES = BLOCK_FACES + 1 + BROAD_CUTS + CHIPS, /* which also bounds the corners of a face */
};

static const float golden_angle = 2.3999632F;
static const float foot_depth = 0.62F; /* below the middle: a flat foot, so that it sits */
static const float direction_jitter = 0.5F;
static const float shoulder_slope = 0.3F; /* how much narrower than its foot the top is */

struct face {
    vec3s corners[MAX_FACES];
    size_t count;
};

struct stone {
    struct face faces[MAX_FACES];
    size_t count;
};

struct edge {
    vec3s from;
    vec3s to;
};

static void add_corner(struct face *face, vec3s corner)
{
    if (face->count < MAX_FACES)
        face->corners[face->count++] = corner;
}

static void start_block(struct stone *stone, float reach)
{
    static const int faces[BLOCK_FACES][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                              {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    struct tp_box block = {glms_vec3_broadcast(-reach), glms_vec3_broadcast(reach)};
    for (stone->count = 0; stone->count < BLOCK_FACES; stone->count++) {
        for (int i = 0; i < 4; i++)
            add_corner(&stone->faces[stone->count], tp_box_corner(&block, faces[stone->count][i]));
    }
}

static float height_above(vec4s plane, vec3s point)
{
    return glms_vec3_dot(glms_vec3(plane), point) - plane.w;
}

/* Always measured from the end that stays, so both faces at an edge get the same bits. */
static vec3s crossing(vec4s plane, vec3s kept, vec3s lost)
{
    float below = height_above(plane, kept);
    return glms_vec3_lerp(kept, lost, below / (below - height_above(plane, lost)));
}

/* Drops what lies above the plane. If that opens the face, gives the edge that will close it. */
static bool trim_face(struct face *face, vec4s plane, struct edge *opening)
{
    struct face whole = *face;
    bool opened = false;
    face->count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        vec3s here = whole.corners[i];
        vec3s next = whole.corners[(i + 1) % whole.count];
        bool keeps_here = height_above(plane, here) < 0;
        bool keeps_next = height_above(plane, next) < 0;
        if (keeps_here)
            add_corner(face, here);
        if (keeps_here && !keeps_next) {
            opening->to = crossing(plane, here, next);
            add_corner(face, opening->to);
        } else if (keeps_next && !keeps_here) {
            opening->from = crossing(plane, next, here);
            add_corner(face, opening->from);
            opened = true;
        }
    }
    return opened;
}

static void cut(struct stone *stone, vec3s normal, float distance)
{
    struct edge rim[MAX_FACES] = {0};
    size_t left = 0;
    for (size_t i = 0; i < stone->count; i++)
        left += trim_face(&stone->faces[i], glms_vec4(normal, distance), &rim[left]);

    struct face *face = &stone->faces[stone->count++];
    for (size_t next = 0; next < left;) {
        vec3s end = rim[next].to;
        add_corner(face, end);
        rim[next] = rim[--left];
        for (next = 0; next < left && !glms_vec3_eqv(rim[next].from, end);)
            next++;
    }
}

/* The `index`th of `count` directions that lie about evenly round the sphere. */
static vec3s spread_direction(uint32_t seed, uint32_t index, uint32_t count)
{
    float y = 1 - (2 * (float)index + 1) / (float)count;
    float angle = golden_angle * (float)index + TP_TAU_F * tp_random(seed, 3 * count);
    vec3s direction = tp_vec3(cosf(angle) * sqrtf(1 - y * y), y, sinf(angle) * sqrtf(1 - y * y));
    for (uint32_t axis = 0; axis < 3; axis++)
        direction.raw[axis] += direction_jitter * (tp_random(seed, 3 * index + axis) - 0.5F);
    return glms_vec3_normalize(direction);
}

static float reach_along(const struct stone *stone, vec3s direction)
{
    float reach = 0;
    for (const struct face *face = stone->faces; face < stone->faces + stone->count; face++) {
        for (size_t i = 0; i < face->count; i++)
            reach = fmaxf(reach, glms_vec3_dot(face->corners[i], direction));
    }
    return reach;
}

static void carve(struct stone *stone, uint32_t seed)
{
    start_block(stone, 1.4F);
    cut(stone, tp_vec3(0, -1, 0), foot_depth);
    for (uint32_t i = 0; i < BROAD_CUTS; i++) {
        vec3s normal = spread_direction(tp_mix(seed, 0), i, BROAD_CUTS);
        float shoulder = 2 * normal.y * sqrtf(fmaxf(0, 1 - normal.y * normal.y));
        cut(stone, normal,
            glm_lerp(0.8F, 1, tp_random(tp_mix(seed, 1), i)) - shoulder_slope * shoulder / 2);
    }
    for (uint32_t i = 0; i < CHIPS; i++) {
        vec3s normal = spread_direction(tp_mix(seed, 2), i, CHIPS);
        cut(stone, normal,
            reach_along(stone, normal) * glm_lerp(0.87F, 0.95F, tp_random(tp_mix(seed, 3), i)));
    }
}

void tp_rock_build(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe)
{
    struct stone stone = {0};
    carve(&stone, recipe->seed);

    mat3s axes = glms_mat3_identity();
    vec3s below;
    vec3s size;
    for (int axis = 0; axis < 3; axis++) {
        below.raw[axis] = reach_along(&stone, glms_vec3_negate(axes.col[axis]));
        size.raw[axis] = below.raw[axis] + reach_along(&stone, axes.col[axis]);
    }
    for (struct face *face = stone.faces; face < stone.faces + stone.count; face++) {
        for (vec3s *corner = face->corners; corner < face->corners + face->count; corner++)
            *corner = glms_vec3_subs(glms_vec3_div(glms_vec3_add(*corner, below), size), 0.5F);
        tp_mesh_add_face(mesh, face->corners, face->count);
    }
}
