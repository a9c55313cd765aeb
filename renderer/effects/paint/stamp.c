#include "renderer/effects/paint/stamp.h"

#include "common/transform.h"
#include "renderer/effects/paint/splat.h"

enum {
    LONGEST_RUN = 48
};

/* Half the width of the mask's soft edge, which shading turns into the rim. In radii. */
static const float RIM = 0.25F;
static const float NARROWEST_RIM = 0.1F;
static const float WIDEST_RIM_METRES = 0.25F;
static const float NARROWEST_RIM_TEXELS = 2;

static const float SMALLEST_SPLAT = 0.88F;
static const float NO_DEPTH_LIMIT = 100;
/* A cosine past which stamp.frag leaves a surface alone, with room to spare. */
static const float TURNED_AWAY = 0.2F;

struct stamper {
    const struct tp_stamping *job;
    struct tp_stamps *stamps;
    mat4s to_world; /* from chart space */
    mat3s to_brush; /* from the world */
    float radius;
};

/* An island as it lies in the world. Its own space is metres along its chart's axes, from its
 * origin. */
struct placement {
    const struct tp_island *island;
    mat3s to_brush;
    mat3s from_world;
    vec3s center; /* the dab's */
    float texel;  /* in brush units */
    float rim;
};

static bool place(const struct stamper *stamper, struct placement *placement)
{
    const struct tp_stamping *job = stamper->job;
    const struct tp_chart *chart = &job->charts->list.items[placement->island->chart];
    mat3s axes = glms_mat3_mul(glms_mat4_pick3(stamper->to_world), chart->axes);
    /* A sheet may be scaled to no thickness at all. */
    vec3s out = glms_vec3_cross(axes.col[0], axes.col[1]);
    if (fabsf(glms_mat3_det(axes)) < 1e-4F * glms_vec3_norm2(out))
        axes.col[2] = glms_vec3_normalize(out);
    if (!isnormal(glms_mat3_det(axes)))
        return false;

    vec3s corner =
        tp_transform_point(&stamper->to_world, glms_mat3_mulv(chart->axes, chart->extent.min));
    placement->from_world = glms_mat3_inv(axes);
    placement->to_brush = glms_mat3_mul(stamper->to_brush, axes);
    placement->center = glms_vec3_add(
        glms_mat3_mulv(placement->from_world, glms_vec3_sub(job->dab->position, corner)),
        glms_vec3_sub(chart->extent.min, placement->island->origin));
    placement->texel = sqrtf(glms_vec3_norm(out)) / (job->atlas->density * stamper->radius);
    float rim = glm_clamp(WIDEST_RIM_METRES / stamper->radius, NARROWEST_RIM, RIM);
    placement->rim = glm_min(glm_max(rim, NARROWEST_RIM_TEXELS * placement->texel), TP_SPLAT_RANGE);
    return true;
}

/* The texels of the island that the brush's ball covers; false if there are none. */
static bool frame(const struct stamper *stamper, const struct placement *placement,
                  struct tp_paint_stamp *stamp)
{
    const struct tp_island *island = placement->island;
    const int low[] = {island->x, island->y};
    const int high[] = {island->x + island->width, island->y + island->height};
    mat3s rows = glms_mat3_transpose(placement->from_world);
    float density = stamper->job->atlas->density;
    for (int axis = 0; axis < 2; axis++) {
        float reach = stamper->radius * (1 + placement->rim) * glms_vec3_norm(rows.col[axis]);
        float min = floorf((placement->center.raw[axis] - reach) * density);
        float max = ceilf((placement->center.raw[axis] + reach) * density);
        if (!(max > (float)low[axis] && min < (float)high[axis]))
            return false;
        stamp->min[axis] = (int)glm_max(min, (float)low[axis]);
        stamp->max[axis] = (int)glm_min(max, (float)high[axis]);
    }
    return true;
}

static struct tp_stamp_corner make_corner(const struct stamper *stamper,
                                          const struct placement *placement, vec2s texel)
{
    const struct tp_dab *dab = stamper->job->dab;
    const struct tp_paint_atlas *atlas = stamper->job->atlas;
    float rise = placement->island->rise;
    vec3s offset = glms_vec3_sub(tp_vec3(texel.x / atlas->density, texel.y / atlas->density, 0),
                                 placement->center);
    float side = placement->island->back ? -1 : 1;
    float spread = dab->standoff > 0 ? 1 / dab->standoff : 0;
    vec3s travel =
        tp_vec3_step(glms_mat3_mulv(placement->from_world, dab->direction), offset, spread);
    return (struct tp_stamp_corner){
        .uv = glms_vec2_divs(texel, (float)atlas->size),
        .floor = glms_mat3_mulv(placement->to_brush, offset),
        .rise = glms_vec3_scale(placement->to_brush.col[2], rise),
        .travel = {side * travel.x, side * travel.y, side * travel.z, side * spread * rise},
        .ink = {dab->hue, placement->rim, placement->texel,
                dab->depth > 0 ? dab->depth / stamper->radius : NO_DEPTH_LIMIT},
        .cell = tp_splat_cell(dab->shape, dab->seed),
    };
}

/* Saves drawing on the back of every wall. */
static bool faces_away(const struct stamper *stamper, const struct tp_island *island,
                       const struct tp_paint_stamp *stamp)
{
    bool away = stamper->job->charts->list.items[island->chart].flat;
    for (int i = 0; i < 4 && away; i++) {
        const float *travel = stamp->corners[i].travel;
        vec3s at_surface = tp_vec3(travel[0], travel[1], travel[2] + travel[3] / 2);
        away = at_surface.z > TURNED_AWAY * glms_vec3_norm(at_surface);
    }
    return away;
}

static void stamp_island(void *context, uint32_t item)
{
    const struct stamper *stamper = context;
    struct placement placement = {.island = &stamper->job->atlas->islands.items[item]};
    const struct tp_chart *chart = &stamper->job->charts->list.items[placement.island->chart];
    struct tp_paint_stamp stamp = {.tool = stamper->job->dab->tool};
    if (!place(stamper, &placement) || !frame(stamper, &placement, &stamp))
        return;
    struct tp_box bounds = tp_box_transform(&chart->bounds, &stamper->to_world);
    if (sqrtf(tp_box_distance2(&bounds, stamper->job->dab->position)) >
        stamper->radius * (1 + placement.rim))
        return;
    for (int i = 0; i < 4; i++) {
        vec2s texel = tp_vec2((float)(i & 1 ? stamp.max[0] : stamp.min[0]),
                              (float)(i & 2 ? stamp.max[1] : stamp.min[1]));
        stamp.corners[i] = make_corner(stamper, &placement, texel);
    }
    if (!faces_away(stamper, placement.island, &stamp))
        TP_PUSH(*stamper->stamps, stamp);
}

void tp_stamps_add(struct tp_stamps *stamps, const struct tp_stamping *stamping)
{
    const struct tp_dab *dab = stamping->dab;
    struct stamper stamper = {.job = stamping, .stamps = stamps, .radius = dab->radius};
    if (dab->shape != TP_DAB_ROUND)
        stamper.radius *= glm_lerp(SMALLEST_SPLAT, 1, tp_random(dab->seed, TP_ROLL_SIZE));
    mat3s axes = tp_frame_about(dab->direction, TP_TAU_F * tp_random(dab->seed, TP_ROLL_SPIN));
    stamper.to_brush = glms_mat3_scale(glms_mat3_transpose(axes), 1 / stamper.radius);
    stamper.to_world =
        glms_scale(*stamping->matrix, glms_vec3_div(glms_vec3_one(), stamping->charts->scale));

    struct tp_probe probe = {.origin = dab->position, .limit = dab->radius * (1 + TP_SPLAT_RANGE)};
    tp_tree_search(&stamping->atlas->tree,
                   &(struct tp_search){&probe, &stamper.to_world, stamp_island, &stamper});
}

static bool overlap(const struct tp_paint_stamp *a, const struct tp_paint_stamp *b)
{
    return a->min[0] < b->max[0] && b->min[0] < a->max[0] && a->min[1] < b->max[1] &&
           b->min[1] < a->max[1];
}

size_t tp_stamps_run(const struct tp_stamps *stamps, size_t first)
{
    const struct tp_paint_stamp *run = stamps->items + first;
    size_t length = 1;
    for (; length < LONGEST_RUN && first + length < stamps->count; length++) {
        for (size_t i = 0; i < length; i++) {
            if (run[i].tool != run[length].tool || overlap(&run[i], &run[length]))
                return length;
        }
    }
    return length;
}
