#include "renderer/effects/paint/print.h"

#include "common/transform.h"
#include "renderer/effects/paint/splat.h"
#include "renderer/world/figure.h"

/* Half the width of the mask's soft edge, which shading turns into the rim. In radii. */
static const float RIM = 0.25F;
static const float NARROWEST_RIM = 0.1F;
static const float WIDEST_RIM_METRES = 0.25F;
static const float NARROWEST_RIM_TEXELS = 2;

static const float SMALLEST_SPLAT = 0.88F;
/* A cosine past which stamp.frag leaves a surface alone, with room to spare. */
static const float TURNED_AWAY = 0.2F;

static bool place(const struct tp_printer *printer, const mat4s *to_world, struct tp_print *print)
{
    const struct tp_chart *chart = &printer->charts->list.items[print->island->chart];
    mat3s axes = glms_mat3_mul(glms_mat4_pick3(*to_world), chart->axes);
    /* A sheet may be scaled to no thickness at all. */
    vec3s out = glms_vec3_cross(axes.col[0], axes.col[1]);
    if (fabsf(glms_mat3_det(axes)) < 1e-4F * glms_vec3_norm2(out))
        axes.col[2] = glms_vec3_normalize(out);
    if (!isnormal(glms_mat3_det(axes)))
        return false;

    vec3s corner = tp_transform_point(to_world, glms_mat3_mulv(chart->axes, chart->extent.min));
    print->from_world = glms_mat3_inv(axes);
    print->to_brush = glms_mat3_mul(printer->to_brush, axes);
    print->center = glms_vec3_add(
        glms_mat3_mulv(print->from_world, glms_vec3_sub(printer->dab->position, corner)),
        glms_vec3_sub(chart->extent.min, print->island->origin));
    print->texel = sqrtf(glms_vec3_norm(out)) / (printer->atlas->density * printer->radius);
    float rim = glm_clamp(WIDEST_RIM_METRES / printer->radius, NARROWEST_RIM, RIM);
    print->rim = glm_min(glm_max(rim, NARROWEST_RIM_TEXELS * print->texel), TP_SPLAT_RANGE);
    return true;
}

/* Cuts the print's texels down to those that the brush's ball covers; false if there are none. */
static bool frame(const struct tp_printer *printer, struct tp_print *print)
{
    struct tp_texels *texels = &print->texels;
    mat3s rows = glms_mat3_transpose(print->from_world);
    float density = printer->atlas->density;
    for (int axis = 0; axis < 2; axis++) {
        float reach = printer->radius * (1 + print->rim) * glms_vec3_norm(rows.col[axis]);
        float min = floorf((print->center.raw[axis] - reach) * density);
        float max = ceilf((print->center.raw[axis] + reach) * density);
        if (!(max > (float)texels->min[axis] && min < (float)texels->max[axis]))
            return false;
        texels->min[axis] = (int)glm_max(min, (float)texels->min[axis]);
        texels->max[axis] = (int)glm_min(max, (float)texels->max[axis]);
    }
    return true;
}

vec4s tp_print_travel(const struct tp_printer *printer, const struct tp_print *print, vec3s offset)
{
    const struct tp_dab *dab = printer->dab;
    float spread = dab->standoff > 0 ? 1 / dab->standoff : 0;
    vec3s travel = tp_vec3_step(glms_mat3_mulv(print->from_world, dab->direction), offset, spread);
    return glms_vec4_scale(glms_vec4(travel, spread * print->island->rise),
                           print->island->back ? -1 : 1);
}

/* Saves drawing on the back of every wall. */
static bool faces_away(const struct tp_printer *printer, const struct tp_print *print)
{
    const struct tp_texels *texels = &print->texels;
    bool away = printer->charts->list.items[print->island->chart].flat &&
                printer->dab->tool != TP_TOOL_WASH;
    for (int i = 0; i < 4 && away; i++) {
        vec2s texel = tp_vec2((float)(i & 1 ? texels->max[0] : texels->min[0]),
                              (float)(i & 2 ? texels->max[1] : texels->min[1]));
        vec4s travel = tp_print_travel(printer, print, tp_print_offset(printer, print, texel));
        vec3s at_surface = tp_vec3(travel.x, travel.y, travel.z + travel.w / 2);
        away = at_surface.z > TURNED_AWAY * glms_vec3_norm(at_surface);
    }
    return away;
}

static float distance_to(const struct tp_printer *printer, const struct tp_box *in_chart_space)
{
    struct tp_box bounds = tp_box_transform(in_chart_space, &printer->to_world);
    return sqrtf(tp_box_distance2(&bounds, printer->dab->position));
}

static void print_island(void *context, uint32_t item)
{
    struct tp_printer *printer = context;
    const struct tp_island *island = &printer->atlas->islands.items[item];
    struct tp_print print = {island, TP_ALL_FACES, tp_island_texels(island)};
    if (place(printer, &printer->to_world, &print) && frame(printer, &print) &&
        distance_to(printer, &printer->charts->list.items[island->chart].bounds) <=
            printer->radius * (1 + print.rim) &&
        !faces_away(printer, &print))
        TP_PUSH(printer->prints, print);
}

static void strike_pose(struct tp_printer *printer, double time)
{
    const struct tp_figure *figure = printer->body->figure;
    if (printer->posed.count && printer->posed_time == time)
        return;
    printer->posed.count = 0;
    printer->posed_time = time;
    struct tp_pose pose;
    tp_figure_pose_at(figure, time, &pose);
    for (size_t part = 0; part < pose.parts.count; part++) {
        const struct tp_mesh *mesh = tp_figure_mesh(figure, &pose, part);
        for (size_t i = 0; i < tp_mesh_triangle_count(mesh); i++) {
            struct tp_triangle triangle;
            for (size_t corner = 0; corner < 3; corner++) {
                vec3s position = mesh->vertices.items[mesh->indices.items[3 * i + corner]].position;
                triangle.corners[corner] = glms_vec3_mul(position, printer->charts->scale);
            }
            TP_PUSH(printer->posed, triangle);
        }
    }
    tp_pose_finish(&pose);
}

/* Two edges and a normal of their size, at the first corner. */
static mat4s frame_of(const struct tp_triangle *triangle)
{
    const vec3s *corners = triangle->corners;
    vec3s cross = tp_triangle_cross(triangle);
    return (mat4s){.col = {glms_vec4(glms_vec3_sub(corners[1], corners[0]), 0),
                           glms_vec4(glms_vec3_sub(corners[2], corners[0]), 0),
                           glms_vec4(glms_vec3_divs(cross, sqrtf(glms_vec3_norm(cross))), 0),
                           glms_vec4(corners[0], 1)}};
}

/* A face moves as a whole, so it takes a dab as a small rigid island would. */
static void print_face(struct tp_printer *printer, const struct tp_island *island, uint32_t face)
{
    const struct tp_triangle *posed = &printer->posed.items[face];
    struct tp_box bounds = tp_box_empty();
    for (int i = 0; i < 3; i++)
        tp_box_add(&bounds, tp_transform_point(&printer->to_world, posed->corners[i]));
    float reach = printer->radius * (1 + TP_SPLAT_RANGE);
    if (!(tp_box_distance2(&bounds, printer->dab->position) <= reach * reach))
        return;
    mat4s from_rest = glms_mat4_inv(frame_of(&printer->charts->faces.items[face].triangle));
    mat4s to_world = glms_mat4_mul(printer->to_world, glms_mat4_mul(frame_of(posed), from_rest));
    struct tp_box flat = tp_face_on_island(printer->atlas, island, face);
    struct tp_texels own = {{(int)flat.min.x, (int)flat.min.y},
                            {(int)flat.max.x + 1, (int)flat.max.y + 1}};
    struct tp_print print = {island, face, tp_texels_grow(own, TP_ISLAND_PADDING)};
    if (tp_texels_clip(&print.texels, tp_island_texels(island)) &&
        place(printer, &to_world, &print) && frame(printer, &print) && !faces_away(printer, &print))
        TP_PUSH(printer->prints, print);
}

void tp_printer_take(struct tp_printer *printer, const struct tp_dab *dab)
{
    const struct tp_charts *charts = printer->charts;
    printer->dab = dab;
    printer->prints.count = 0;
    printer->radius = dab->radius;
    if (dab->shape != TP_DAB_ROUND)
        printer->radius *= glm_lerp(SMALLEST_SPLAT, 1, tp_random(dab->seed, TP_ROLL_SIZE));
    mat3s axes =
        tp_frame_about(dab->direction, dab->turn + TP_TAU_F * tp_random(dab->seed, TP_ROLL_SPIN));
    printer->to_brush = dab->tool == TP_TOOL_WASH
                            ? glms_mat3_identity()
                            : glms_mat3_scale(glms_mat3_transpose(axes), 1 / printer->radius);
    printer->to_world = glms_scale(tp_body_matrix_at(printer->body, dab->time),
                                   glms_vec3_div(glms_vec3_one(), charts->scale));
    if (!charts->deforms) {
        struct tp_probe probe = {dab->position, .limit = dab->radius * (1 + TP_SPLAT_RANGE)};
        tp_tree_search(&printer->atlas->tree,
                       &(struct tp_search){&probe, &printer->to_world, print_island, printer});
        return;
    }
    strike_pose(printer, dab->time);
    TP_EACH (island, printer->atlas->islands) {
        const struct tp_chart *chart = &charts->list.items[island->chart];
        for (uint32_t i = 0; i < chart->count; i++)
            print_face(printer, island, charts->members.items[chart->first + i]);
    }
}

void tp_printer_finish(struct tp_printer *printer)
{
    free(printer->prints.items);
    free(printer->posed.items);
}
