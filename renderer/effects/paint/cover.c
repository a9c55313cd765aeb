#include "renderer/effects/paint/cover.h"

#include "renderer/effects/paint/raster.h"
#include "renderer/effects/paint/splat.h"

enum {
    MOST_CELLS = 128, /* across */
    MARGIN = 2,       /* cells round the prints */
    TEXELS_PER_CELL = 2
};

static const float REACH = 1.7F;     /* radii to the corners of the brush's cylinder */
static const float THINNEST = 0.05F; /* cells of depth within which two surfaces are one */
static const float FARTHEST = 2;     /* the depth of a cell that nothing covers, in radii */

struct survey {
    const struct tp_printer *printer;
    const struct tp_space *space;
    struct tp_box window;                   /* in brush space */
    TP_ARRAY(struct tp_triangle) triangles; /* that face the paint there */
};

static vec3s to_brush(const struct tp_printer *printer, vec3s point)
{
    return glms_mat3_mulv(printer->to_brush, glms_vec3_sub(point, printer->dab->position));
}

/* The part of the brush's cylinder in which something could hide the prints. */
static struct tp_box find_window(const struct tp_printer *printer)
{
    struct tp_box box = tp_box_empty();
    TP_EACH (print, printer->prints) {
        const struct tp_texels *texels = &print->texels;
        for (int i = 0; i < 8; i++) {
            vec2s texel = tp_vec2((float)(i & 1 ? texels->max[0] : texels->min[0]),
                                  (float)(i & 2 ? texels->max[1] : texels->min[1]));
            vec3s offset = tp_print_offset(printer, print, texel);
            offset.z += i & 4 ? print->island->rise : 0;
            tp_box_add(&box, glms_mat3_mulv(print->to_brush, offset));
        }
    }
    box.min = glms_vec3_clamp(box.min, -TP_SPLAT_EXTENT, TP_SPLAT_EXTENT);
    box.max = glms_vec3_clamp(box.max, -TP_SPLAT_EXTENT, TP_SPLAT_EXTENT);
    box.min.z = -1;
    return box;
}

static bool meets_window(const struct survey *survey, struct tp_box box)
{
    return glms_vec3_min(glms_vec3_sub(glms_vec3_minv(box.max, survey->window.max),
                                       glms_vec3_maxv(box.min, survey->window.min))) >= 0;
}

static void survey_triangle(void *context, const struct tp_triangle *in_world, bool double_sided)
{
    struct survey *survey = context;
    struct tp_triangle triangle;
    for (int i = 0; i < 3; i++)
        triangle.corners[i] = to_brush(survey->printer, in_world->corners[i]);
    vec3s cross = tp_triangle_cross(&triangle);
    float facing = double_sided ? fabsf(cross.z) : -cross.z;
    if (facing > 1e-3F * glms_vec3_norm(cross) &&
        meets_window(survey, tp_triangle_bounds(&triangle)))
        TP_PUSH(survey->triangles, triangle);
}

static void survey_solid(void *context, struct tp_solid *solid)
{
    struct survey *survey = context;
    struct tp_box box = tp_box_empty();
    for (int i = 0; i < 8; i++)
        tp_box_add(&box, to_brush(survey->printer, tp_box_corner(&solid->bounds, i)));
    if (meets_window(survey, box))
        tp_solid_each_triangle(survey->space, solid, survey->printer->dab->position,
                               REACH * survey->printer->radius, survey_triangle, survey);
}

static float depth_at(const struct tp_triangle *triangle, vec3s cross, vec2s place)
{
    vec2s offset = glms_vec2_sub(place, glms_vec2(triangle->corners[0]));
    return triangle->corners[0].z - glms_vec2_dot(glms_vec2(cross), offset) / cross.z;
}

/* Whether the triangles and the prints all lie in one plane, as on an open floor. */
static bool is_one_plane(const struct survey *survey, float tolerance)
{
    const struct tp_printer *printer = survey->printer;
    if (!survey->triangles.count)
        return true;
    const struct tp_triangle *first = survey->triangles.items;
    vec3s normal = glms_vec3_normalize(tp_triangle_cross(first));
    TP_EACH (triangle, survey->triangles) {
        for (int i = 0; i < 3; i++) {
            vec3s offset = glms_vec3_sub(triangle->corners[i], first->corners[0]);
            if (!(fabsf(glms_vec3_dot(offset, normal)) <= tolerance))
                return false;
        }
    }
    /* A wall that the paint grazes has no triangle in the survey. */
    TP_EACH (print, printer->prints) {
        vec3s out = glms_vec3_normalize(print->to_brush.col[2]);
        if (fabsf(glms_vec3_dot(out, normal)) < 0.99F)
            return false;
    }
    return true;
}

static void draw_triangle(const struct tp_cover *cover, const struct tp_triangle *triangle,
                          float *depths)
{
    vec3s cross = tp_triangle_cross(triangle);
    vec2s corners[3];
    for (int i = 0; i < 3; i++) {
        vec2s place = glms_vec2_sub(glms_vec2(triangle->corners[i]), cover->origin);
        corners[i] = glms_vec2_clamp(glms_vec2_divs(place, cover->cell), -1e9F, 1e9F);
    }
    float nearest = glm_max(cover->roof + 2 * THINNEST * cover->cell, -1);
    struct tp_raster row = tp_raster_start(corners);
    for (row.y = MAX(row.y, -1); tp_raster_next(&row) && row.y < cover->size[1];) {
        for (int x = MAX(row.start, 0); x < MIN(row.end, cover->size[0]); x++) {
            vec2s center = tp_vec2((float)x + 0.5F, (float)row.y + 0.5F);
            float depth =
                depth_at(triangle, cross,
                         glms_vec2_add(cover->origin, glms_vec2_scale(center, cover->cell)));
            float *least = &depths[row.y * cover->size[0] + x];
            if (depth >= nearest && depth < *least)
                *least = depth;
        }
    }
}

/* Each cell takes the deepest of its neighbours, and their spread again. So no slope hides itself,
 * and paint runs just under what stands on it, with no bare line at the foot. */
static void set_limits(struct tp_cover *cover, const float *depths)
{
    const int *size = cover->size;
    cover->limits.count = 0;
    for (int y = 0; y < size[1]; y++) {
        for (int x = 0; x < size[0]; x++) {
            float least = FARTHEST;
            float most = -FARTHEST;
            for (int row = MAX(y - 1, 0); row < MIN(y + 2, size[1]); row++) {
                for (int column = MAX(x - 1, 0); column < MIN(x + 2, size[0]); column++) {
                    least = glm_min(least, depths[row * size[0] + column]);
                    most = glm_max(most, depths[row * size[0] + column]);
                }
            }
            TP_PUSH(cover->limits, most + (most - least) + THINNEST * cover->cell);
        }
    }
}

bool tp_cover_draw(struct tp_cover *cover, const struct tp_printer *printer,
                   const struct tp_space *space)
{
    const struct tp_dab *dab = printer->dab;
    struct survey survey = {printer, space, find_window(printer)};
    vec3s extent = glms_vec3_sub(survey.window.max, survey.window.min);
    cover->cell = glm_max(glm_max(extent.x, extent.y) / MOST_CELLS,
                          TEXELS_PER_CELL * printer->prints.items[0].texel);
    cover->roof =
        (dab->roof > 0 ? -dab->roof / printer->radius : -FARTHEST) - THINNEST * cover->cell;
    if (!isnormal(cover->cell) || !isfinite(extent.x + extent.y))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        cover->origin.raw[axis] = survey.window.min.raw[axis] -= MARGIN * cover->cell;
        survey.window.max.raw[axis] += MARGIN * cover->cell;
        cover->size[axis] = (int)(extent.raw[axis] / cover->cell) + 1 + 2 * MARGIN;
    }
    tp_space_each_near(space, dab->position, REACH * printer->radius, survey_solid, &survey);
    bool hides = dab->roof > 0 || !is_one_plane(&survey, THINNEST * cover->cell);
    if (hides) {
        int cells = cover->size[0] * cover->size[1];
        float *depths = tp_alloc((size_t)cells, sizeof(*depths));
        for (int i = 0; i < cells; i++)
            depths[i] = FARTHEST;
        TP_EACH (triangle, survey.triangles)
            draw_triangle(cover, triangle, depths);
        set_limits(cover, depths);
        free(depths);
    }
    free(survey.triangles.items);
    return hides;
}

void tp_cover_finish(struct tp_cover *cover)
{
    free(cover->limits.items);
}
