/* An island or a basin: a field of heights on a solid block. Here a point of the plan runs from -1
 * to 1, and so does an elevation, which is 0 at the shore. */
#include "renderer/assets/shapes/builders.h"

static const float beach_slope = 0.7F;
static const float farthest_shore = 0.96F;
static const float thinnest = 0.002F; /* of the block, so that it stays a solid everywhere */

struct grid {
    const struct tp_shape_recipe *recipe;
    int cells;
    float *heights; /* from 0 to 1, row by row */
};

static float corner_slope(uint32_t seed, int x, int y, vec2s point)
{
    float angle = TP_TAU_F * tp_random(tp_mix(seed, (uint32_t)x), (uint32_t)y);
    return cosf(angle) * (point.x - (float)x) + sinf(angle) * (point.y - (float)y);
}

static float fade(float t)
{
    return t * t * t * (t * (6 * t - 15) + 10);
}

static float gradient_noise(uint32_t seed, vec2s point)
{
    int x = (int)floorf(point.x);
    int y = (int)floorf(point.y);
    float rows[2];
    for (int i = 0; i < 2; i++) {
        rows[i] = glm_lerp(corner_slope(seed, x, y + i, point),
                           corner_slope(seed, x + 1, y + i, point), fade(point.x - (float)x));
    }
    return glm_lerp(rows[0], rows[1], fade(point.y - (float)y));
}

/* Two octaves, within -1 to 1. */
static float noise(uint32_t seed, vec2s point, float frequency)
{
    point = glms_vec2_add(glms_vec2_scale(point, frequency),
                          tp_vec2(tp_random(seed, 0), tp_random(seed, 1)));
    return gradient_noise(seed, point) +
           0.4F * gradient_noise(seed + 1, glms_vec2_scale(point, 2.3F));
}

/* From 0 to 1, leaving at `slope` and arriving level. */
static float ease(float t, float slope)
{
    return t * t * (3 - 2 * t) + slope * t * (1 - t) * (1 - t);
}

static float island_elevation(const struct tp_shape_recipe *recipe, vec2s point)
{
    float winding = recipe->roughness * noise(tp_mix(recipe->seed, 0), point, 1 / recipe->ratio);
    float rolling = recipe->roughness * noise(tp_mix(recipe->seed, 1), point, 1.6F / recipe->ratio);
    float shore =
        recipe->ratio + 0.8F * winding * fminf(recipe->ratio, farthest_shore - recipe->ratio);
    float distance = glms_vec2_norm(point);
    if (distance < shore)
        return ease(1 - distance / shore, beach_slope) * (1 + 0.7F * rolling);
    /* The beach keeps its slope below the shore, and the bed is level at the block's edge. */
    float depth = ease(fminf(1, (distance - shore) / (1 - shore)),
                       fminf(3, beach_slope * (1 - shore) / shore));
    return -depth * (1 + 0.7F * rolling * (1 - depth));
}

static float plan_coordinate(const struct grid *grid, int index)
{
    return (float)index / (float)grid->cells - 0.5F;
}

static void raise_ground(struct grid *grid)
{
    int side = grid->cells + 1;
    float peak = FLT_MIN;
    for (int i = 0; i < side * side; i++) {
        vec2s point = tp_vec2(plan_coordinate(grid, i % side), plan_coordinate(grid, i / side));
        grid->heights[i] = island_elevation(grid->recipe, glms_vec2_scale(point, 2));
        peak = fmaxf(peak, grid->heights[i]);
    }
    float sign = grid->recipe->terrain == TP_TERRAIN_BASIN ? -1 : 1;
    for (float *height = grid->heights; height < grid->heights + side * side; height++)
        *height = glm_clamp((1 + sign * (*height > 0 ? *height / peak : *height)) / 2, thinnest, 1);
}

/* Past the edge, the nearest point of the edge. */
static vec3s ground(const struct grid *grid, int x, int z)
{
    x = x < 0 ? 0 : x - (x > grid->cells);
    z = z < 0 ? 0 : z - (z > grid->cells);
    return tp_vec3(plan_coordinate(grid, x), grid->heights[z * (grid->cells + 1) + x] - 0.5F,
                   plan_coordinate(grid, z));
}

static void add_top(struct tp_mesh *mesh, const struct grid *grid)
{
    uint32_t row = (uint32_t)grid->cells + 1;
    for (int z = 0; z <= grid->cells; z++) {
        for (int x = 0; x <= grid->cells; x++) {
            vec3s point = ground(grid, x, z);
            vec3s normal =
                glms_vec3_cross(glms_vec3_sub(ground(grid, x, z + 1), ground(grid, x, z - 1)),
                                glms_vec3_sub(ground(grid, x + 1, z), ground(grid, x - 1, z)));
            uint32_t last = tp_mesh_add_vertex(mesh, point, glms_vec3_normalize(normal),
                                               glms_vec2_adds(tp_plan(point), 0.5F));
            if (x > 0 && z > 0)
                tp_mesh_add_quad(mesh, last - row - 1, last - 1, last, last - row);
        }
    }
}

/* The wall below one step of the edge, and the slice of the base that meets it. */
static void add_underside(struct tp_mesh *mesh, vec3s from, vec3s to)
{
    vec3s from_foot = tp_vec3(from.x, -0.5F, from.z);
    vec3s to_foot = tp_vec3(to.x, -0.5F, to.z);
    tp_mesh_add_face(mesh, (vec3s[]){from, from_foot, to_foot, to}, 4);
    tp_mesh_add_face(mesh, (vec3s[]){to_foot, from_foot, tp_vec3(0, -0.5F, 0)}, 3);
}

void tp_terrain_build(struct tp_mesh *mesh, const struct tp_shape_recipe *recipe)
{
    int cells = recipe->divisions;
    size_t side = (size_t)cells + 1;
    struct grid grid = {recipe, cells, tp_alloc(side * side, sizeof(float))};
    raise_ground(&grid);
    add_top(mesh, &grid);
    for (int i = 0; i < cells; i++) {
        add_underside(mesh, ground(&grid, i, cells), ground(&grid, i + 1, cells));
        add_underside(mesh, ground(&grid, cells, i + 1), ground(&grid, cells, i));
        add_underside(mesh, ground(&grid, i + 1, 0), ground(&grid, i, 0));
        add_underside(mesh, ground(&grid, 0, i), ground(&grid, 0, i + 1));
    }
    free(grid.heights);
    if (recipe->by_height) {
        TP_EACH (vertex, mesh->vertices)
            vertex->uv = tp_vec2(0.5F, vertex->position.y + 0.5F);
    }
}
