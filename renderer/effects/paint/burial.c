#include "renderer/effects/paint/burial.h"

#include <limits.h>

#include "renderer/effects/paint/splat.h"

enum {
    PATCH_SIDE = 4
};

/* As in stamp.frag. */
static const float TURNED_AWAY = 0.07F;
static const float TURN_SHARPNESS = 5;
static const float HUE_MARGIN = 0.75F;
static const float HUE_EDGE = 1.5F;
static const float WRAPPED = TP_SPLAT_EXTENT - 0.05F;

static const float GRAIN = 0.04F; /* radii by which the splat picture may stray from a distance */
static const float ROUNDING = 0.01F; /* of a cosine, or of a depth in radii */

/* A box, as its middle and half its size. */
struct spread {
    vec3s middle;
    vec3s half;
};

struct interval {
    float least;
    float most;
};

/* What later dabs are sure to give each texel of a patch. */
struct tp_coat {
    uint32_t patch;
    float mask;
    bool has_hue;
};

/* The texels of one island in one square of the map. */
struct tp_patch {
    struct tp_coat coat;
    uint32_t next; /* 1 + another island's in the same square, or 0 */
    const struct tp_island *island;
    struct spread places; /* in the island's space */
    struct spread normals;
};

void tp_burial_init(struct tp_burial *burial, const struct tp_bed *bed,
                    const struct tp_picture *splats)
{
    size_t across = (size_t)bed->surface.image.width / PATCH_SIDE;
    *burial = (struct tp_burial){bed, splats, tp_alloc(across * across, sizeof(uint32_t))};
}

void tp_burial_finish(struct tp_burial *burial)
{
    free(burial->squares);
    free(burial->patches.items);
    free(burial->coats.items);
}

static struct spread spread_between(vec3s first, vec3s second)
{
    return (struct spread){glms_vec3_center(first, second),
                           glms_vec3_scale(glms_vec3_abs(glms_vec3_sub(second, first)), 0.5F)};
}

static struct interval lengths_in(struct spread spread)
{
    vec3s middle = glms_vec3_abs(spread.middle);
    return (struct interval){
        glms_vec3_norm(glms_vec3_maxv(glms_vec3_sub(middle, spread.half), glms_vec3_zero())),
        glms_vec3_norm(glms_vec3_add(middle, spread.half))};
}

/* A patch with no surface starts as buried. */
static struct tp_patch survey(const struct tp_bed *bed, const struct tp_printer *printer,
                              const struct tp_piece *piece, int column, int row)
{
    const struct tp_island *island = piece->print->island;
    const int *shift = piece->window.shift;
    struct tp_texels texels = {
        {column * PATCH_SIDE - shift[0], row * PATCH_SIDE - shift[1]},
        {(column + 1) * PATCH_SIDE - shift[0], (row + 1) * PATCH_SIDE - shift[1]}};
    tp_texels_clip(&texels, tp_island_texels(island));
    struct tp_box places = tp_box_empty();
    struct tp_box normals = tp_box_empty();
    float metres = 1 / printer->atlas->density;
    for (int y = texels.min[1]; y < texels.max[1]; y++) {
        for (int x = texels.min[0]; x < texels.max[0]; x++) {
            const uint8_t *surface = tp_image_at(&bed->surface.image, x + shift[0], y + shift[1]);
            if (!surface[2])
                continue;
            float height = island->rise * (float)(surface[0] << 8 | surface[1]) / UINT16_MAX;
            vec2s lean = tp_vec2((float)(surface[2] - 128) / 127, (float)(surface[3] - 128) / 127);
            tp_box_add(&places,
                       tp_vec3(((float)x + 0.5F) * metres, ((float)y + 0.5F) * metres, height));
            tp_box_add(&normals,
                       tp_vec3(lean.x, lean.y, sqrtf(glm_max(1 - glms_vec2_norm2(lean), 0))));
        }
    }
    if (tp_box_is_empty(&places))
        return (struct tp_patch){{.mask = 1, .has_hue = true}, .island = island};
    return (struct tp_patch){.island = island,
                             .places = spread_between(places.min, places.max),
                             .normals = spread_between(normals.min, normals.max)};
}

static const struct tp_patch *patch_at(struct tp_burial *burial, const struct tp_printer *printer,
                                       const struct tp_piece *piece, int column, int row)
{
    uint32_t *first =
        &burial->squares[row * (burial->bed->surface.image.width / PATCH_SIDE) + column];
    for (uint32_t link = *first; link; link = burial->patches.items[link - 1].next) {
        if (burial->patches.items[link - 1].island == piece->print->island)
            return &burial->patches.items[link - 1];
    }
    struct tp_patch patch = survey(burial->bed, printer, piece, column, row);
    patch.coat.patch = (uint32_t)burial->patches.count;
    patch.next = *first;
    TP_PUSH(burial->patches, patch);
    *first = patch.coat.patch + 1;
    return &burial->patches.items[patch.coat.patch];
}

/* A piece, and what is the same for all its patches. */
struct trial {
    const struct tp_printer *printer;
    const struct tp_print *print;
    const struct tp_picture *splats;
    vec2s cell;
    mat3s stretch; /* `to_brush` without its signs */
};

/* Bounds distance_in_shape over a box of brush space. */
static struct interval inside_shape(const struct trial *trial, struct spread points)
{
    float slack = glms_vec3_norm(points.half);
    float radius = glms_vec3_norm(points.middle);
    float across = glms_vec2_norm(glms_vec2(points.middle));
    vec2s place = glms_vec2_scale(glms_vec2(points.middle),
                                  glm_min(radius, WRAPPED) / glm_max(across, FLT_EPSILON));
    float inside = tp_splat_distance(trial->splats, trial->cell, place);
    /* Wrapping the shape over the ball stretches it, and most near the axis. */
    float stray = slack + 2 * (fabsf(points.middle.z) + points.half.z);
    if (across > slack + ROUNDING)
        stray = glm_min(stray, slack * (radius + slack) / (across - slack));
    stray += GRAIN;
    return (struct interval){inside - stray - glm_max(radius + slack - WRAPPED, 0), inside + stray};
}

/* Bounds the cosine between the surface's normal and the way that the paint travels. */
static struct interval turn_away(const struct trial *trial, struct spread normals,
                                 struct spread offsets)
{
    vec4s first =
        tp_print_travel(trial->printer, trial->print, glms_vec3_sub(offsets.middle, offsets.half));
    vec4s second =
        tp_print_travel(trial->printer, trial->print, glms_vec3_add(offsets.middle, offsets.half));
    struct spread travel = spread_between(glms_vec3(first), glms_vec3(second));
    struct interval lengths = lengths_in(travel);
    if (lengths.least < ROUNDING)
        return (struct interval){-2, 2};
    float middle = glms_vec3_dot(normals.middle, travel.middle);
    float half =
        glms_vec3_dot(glms_vec3_abs(normals.middle), travel.half) +
        glms_vec3_dot(normals.half, glms_vec3_add(glms_vec3_abs(travel.middle), travel.half));
    return (struct interval){
        (middle - half) / (middle > half ? lengths.most : lengths.least) - ROUNDING,
        (middle + half) / (middle < -half ? lengths.most : lengths.least) + ROUNDING};
}

static float mask_at(const struct tp_print *print, float inside)
{
    return glm_clamp_zo(0.5F + 0.5F * inside / print->rim);
}

/* Whether a dab that is this far inside its outline, at most, may show through a coat. */
static bool may_show(const struct trial *trial, const struct tp_coat *coat, float inside)
{
    const struct tp_print *print = trial->print;
    float mask = mask_at(print, inside);
    if (trial->printer->dab->tool == TP_TOOL_CLEAN)
        return mask > 0;
    return mask > coat->mask ||
           (!coat->has_hue && inside > -(HUE_MARGIN + HUE_EDGE) * glm_max(print->texel, 1e-3F));
}

/* Whether the dab may show in the patch. If so, `coat` gains what it is sure to lay there. */
static bool try_patch(const struct trial *trial, const struct tp_patch *patch, struct tp_coat *coat)
{
    const struct tp_dab *dab = trial->printer->dab;
    const struct tp_print *print = trial->print;
    struct spread offsets = {glms_vec3_sub(patch->places.middle, print->center),
                             patch->places.half};
    struct spread points = {glms_mat3_mulv(print->to_brush, offsets.middle),
                            glms_mat3_mulv(trial->stretch, offsets.half)};
    struct interval inside = inside_shape(trial, points);
    if (!may_show(trial, coat, inside.most))
        return false;
    struct interval away = turn_away(trial, patch->normals, offsets);
    if (away.least > 2 * TURNED_AWAY ||
        !may_show(trial, coat, (TURNED_AWAY - away.least) * TURN_SHARPNESS))
        return false;

    float depth = points.middle.z + points.half.z + ROUNDING;
    if (!(away.most < 2 * TURNED_AWAY) ||
        (dab->depth > 0 && depth > dab->depth / trial->printer->radius))
        return true;
    float least = glm_min(inside.least, (TURNED_AWAY - away.most) * TURN_SHARPNESS);
    /* Cleaning buries only where it takes everything. */
    if (dab->tool == TP_TOOL_PAINT || least >= print->rim) {
        coat->mask = glm_max(coat->mask, mask_at(print, least));
        coat->has_hue |= least >= 0;
    }
    return true;
}

bool tp_burial_spares(struct tp_burial *burial, const struct tp_printer *printer,
                      struct tp_piece *piece)
{
    struct trial trial = {printer, piece->print, burial->splats,
                          tp_splat_cell(printer->dab->shape, printer->dab->seed)};
    struct tp_texels under = piece->spared;
    for (int axis = 0; axis < 3; axis++)
        trial.stretch.col[axis] = glms_vec3_abs(piece->print->to_brush.col[axis]);
    for (int axis = 0; axis < 2; axis++) {
        under.min[axis] = under.min[axis] / PATCH_SIDE;
        under.max[axis] = (under.max[axis] - 1) / PATCH_SIDE + 1;
    }
    struct tp_texels shown = {{INT_MAX, INT_MAX}};
    for (int row = under.min[1]; row < under.max[1]; row++) {
        for (int column = under.min[0]; column < under.max[0]; column++) {
            const struct tp_patch *patch = patch_at(burial, printer, piece, column, row);
            struct tp_coat coat = patch->coat;
            if ((coat.mask == 1 && coat.has_hue) || !try_patch(&trial, patch, &coat))
                continue;
            shown = (struct tp_texels){
                {MIN(shown.min[0], column * PATCH_SIDE), MIN(shown.min[1], row * PATCH_SIDE)},
                {MAX(shown.max[0], (column + 1) * PATCH_SIDE), (row + 1) * PATCH_SIDE}};
            if (coat.mask > patch->coat.mask || coat.has_hue != patch->coat.has_hue)
                TP_PUSH(burial->coats, coat);
        }
    }
    return tp_texels_clip(&piece->spared, shown);
}

void tp_burial_settle(struct tp_burial *burial, bool is_shadowed)
{
    for (size_t i = 0; !is_shadowed && i < burial->coats.count; i++)
        burial->patches.items[burial->coats.items[i].patch].coat = burial->coats.items[i];
    burial->coats.count = 0;
}
