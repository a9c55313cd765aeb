#include "renderer/effects/paint/shapes.h"

#include "common/image/image.h"

static const struct tp_rings SMOOTH_BALL = {.count = 17, .sides = 20};
static const struct tp_rings ROUGH_BALL = {.count = 9, .sides = 14};

static void join_rings(struct tp_mesh *mesh, struct tp_rings rings)
{
    uint32_t stride = (uint32_t)rings.sides + 1;
    uint32_t first = (uint32_t)mesh->vertices.count - stride * (uint32_t)rings.count;
    for (uint32_t at = first; at + stride < mesh->vertices.count; at++) {
        if ((at - first + 1) % stride)
            tp_mesh_add_quad(mesh, at, at + stride, at + stride + 1, at + 1);
    }
}

void tp_rings_close(struct tp_mesh *mesh, struct tp_rings rings)
{
    int stride = rings.sides + 1;
    struct tp_vertex *grid = mesh->vertices.items + mesh->vertices.count - stride * rings.count;
    for (int ring = 0; ring < rings.count; ring++) {
        const struct tp_vertex *before = grid + stride * (ring > 0 ? ring - 1 : ring);
        const struct tp_vertex *after = grid + stride * (ring + 1 < rings.count ? ring + 1 : ring);
        /* An end may be a point, so it takes the slant of the ring beside it. */
        const struct tp_vertex *round = grid + stride * ring;
        if (ring == 0 || ring + 1 == rings.count)
            round = ring == 0 ? after : before;
        for (int side = 0; side <= rings.sides; side++) {
            vec3s along = glms_vec3_sub(after[side].position, before[side].position);
            vec3s around = glms_vec3_sub(round[(side + 1) % rings.sides].position,
                                         round[(side + rings.sides - 1) % rings.sides].position);
            grid[stride * ring + side].normal = glms_vec3_normalize(glms_vec3_cross(along, around));
        }
    }
    join_rings(mesh, rings);
}

vec3s tp_rings_ball_point(struct tp_rings rings, int ring, int side)
{
    float down = TP_TAU_F / 2 * (float)ring / (float)(rings.count - 1);
    float around = TP_TAU_F * (float)(side % rings.sides) / (float)rings.sides;
    return tp_vec3(sinf(down) * sinf(around), cosf(down), sinf(down) * cosf(around));
}

void tp_add_colored_vertex(struct tp_mesh *mesh, vec3s position, vec2s uv, struct tp_color color)
{
    TP_PUSH(mesh->vertices,
            (struct tp_vertex){.position = position,
                               .uv = uv,
                               .color = {tp_to_byte(color.r), tp_to_byte(color.g),
                                         tp_to_byte(color.b), tp_to_byte(color.a)}});
}

void tp_add_ellipsoid(struct tp_mesh *mesh, const struct tp_ellipsoid *ellipsoid)
{
    mat4s matrix = glms_mat4_identity();
    for (int axis = 0; axis < 3; axis++)
        matrix.col[axis] = glms_vec4(ellipsoid->axes.col[axis], 0);
    struct tp_rings ball = ellipsoid->rough ? ROUGH_BALL : SMOOTH_BALL;
    mat3s to_normal = tp_normal_matrix(&matrix);
    for (int ring = 0; ring < ball.count; ring++) {
        for (int side = 0; side <= ball.sides; side++) {
            vec3s point = tp_rings_ball_point(ball, ring, side);
            tp_add_colored_vertex(
                mesh, glms_vec3_add(ellipsoid->center, glms_mat3_mulv(ellipsoid->axes, point)),
                ellipsoid->uv, ellipsoid->color);
            mesh->vertices.items[mesh->vertices.count - 1].normal =
                glms_vec3_normalize(glms_mat3_mulv(to_normal, point));
        }
    }
    join_rings(mesh, ball);
}

mat3s tp_axes_scale(mat3s axes, vec3s lengths)
{
    for (int i = 0; i < 3; i++)
        axes.col[i] = glms_vec3_scale(axes.col[i], lengths.raw[i]);
    return axes;
}
