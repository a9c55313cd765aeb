#include "renderer/effects/paint/stamp.h"

#include "common/transform.h"
#include "renderer/effects/paint/splat.h"
#include "renderer/effects/paint/wet.h"
#include "renderer/world/motion.h"

enum {
    LONGEST_RUN = 48,
    NO_SURFACE = -1 /* for an exposure: whatever is drawn there does nothing */
};

static const float NO_LIMIT = 100;      /* radii */
static const float SHELTER_GAP = 0.02F; /* metres off a surface at which it is asked if it is dry */

/* A print in one window of the map. */
struct piece {
    struct tp_stamper *stamper;
    const struct tp_print *print;
    struct tp_window window;
    bool is_shadowed;
};

static struct tp_stamp_corner make_corner(const struct piece *piece, int x, int y, int exposure)
{
    const struct tp_printer *printer = &piece->stamper->printer;
    const struct tp_print *print = piece->print;
    const struct tp_dab *dab = printer->dab;
    vec3s offset = tp_print_offset(printer, print, tp_vec2((float)x, (float)y));
    vec4s travel = tp_print_travel(printer, print, offset);
    vec2s cell = dab->tool == TP_TOOL_WASH
                     ? glms_vec2_divs(tp_vec2((float)x, (float)y), printer->atlas->density)
                     : tp_splat_cell(dab->shape, dab->seed);
    vec2s ink = dab->tool == TP_TOOL_PAINT ? tp_palette_place(piece->stamper->palette, dab->ink)
                                           : glms_vec2_zero();
    vec2s place = tp_vec2((float)(x + piece->window.shift[0]), (float)(y + piece->window.shift[1]));
    float inside = print->rim * (2 * (float)exposure / TP_FULL_EXPOSURE - 1);
    return (struct tp_stamp_corner){
        .uv = glms_vec2_divs(place, (float)tp_canvas_side(piece->stamper->canvas)),
        .floor = glms_mat3_mulv(print->to_brush, offset),
        .rise = glms_vec3_scale(print->to_brush.col[2], print->island->rise),
        .travel = {travel.x, travel.y, travel.z, travel.w},
        .ink = {ink.x, print->rim, print->texel,
                dab->depth > 0 ? dab->depth / printer->radius : NO_LIMIT},
        .cell = {cell.x, cell.y, exposure < TP_FULL_EXPOSURE ? inside : NO_LIMIT, ink.y},
    };
}

static void add_stamp(const struct piece *piece, struct tp_texels texels, int exposure)
{
    const struct tp_dab *dab = piece->stamper->printer.dab;
    struct tp_paint_stamp stamp = {dab->tool, dab, texels};
    for (int i = 0; i < 4; i++) {
        stamp.corners[i] = make_corner(piece, i & 1 ? texels.max[0] : texels.min[0],
                                       i & 2 ? texels.max[1] : texels.min[1], exposure);
    }
    for (int axis = 0; axis < 2; axis++) {
        stamp.texels.min[axis] += piece->window.shift[axis];
        stamp.texels.max[axis] += piece->window.shift[axis];
    }
    TP_PUSH(piece->stamper->stamps, stamp);
}

/* Of a texel of the atlas; 0 too if it is another face's. */
static int exposure_at(const struct piece *piece, int x, int y)
{
    const struct tp_bed *bed = piece->stamper->canvas->bed;
    const struct tp_print *print = piece->print;
    int index =
        (y + piece->window.shift[1]) * bed->surface.image.width + x + piece->window.shift[0];
    const uint8_t *surface = &bed->surface.image.pixels[4 * (size_t)index];
    if (!surface[2])
        return NO_SURFACE;
    if (print->face != TP_ALL_FACES && bed->faces[index] != print->face)
        return 0;
    if (!piece->is_shadowed)
        return TP_FULL_EXPOSURE;
    vec3s offset =
        tp_print_offset(&piece->stamper->printer, print, tp_vec2((float)x + 0.5F, (float)y + 0.5F));
    offset.z += print->island->rise * (float)(surface[0] << 8 | surface[1]) / UINT16_MAX;
    return tp_cover_exposure(&piece->stamper->cover, glms_mat3_mulv(print->to_brush, offset));
}

/* The exposure of a row from `x` on, and where that ends. */
static int measure_span(const struct piece *piece, int x, int y, int *end)
{
    int exposure = NO_SURFACE;
    for (*end = x; *end < piece->window.texels.max[0]; ++*end) {
        int own = exposure_at(piece, *end, y);
        if (own != NO_SURFACE && exposure != NO_SURFACE && own != exposure)
            break;
        exposure = own == NO_SURFACE ? exposure : own;
    }
    return exposure;
}

/* Cuts the rows into spans of one exposure. Whole rows that are fully exposed stay together. */
static void cut_piece(const struct piece *piece)
{
    const struct tp_texels *texels = &piece->window.texels;
    struct tp_texels whole = {{texels->min[0], texels->min[1]}, {texels->max[0], texels->min[1]}};
    for (int y = texels->min[1]; y < texels->max[1]; y++) {
        int end;
        int exposure = measure_span(piece, texels->min[0], y, &end);
        if (end == texels->max[0] && (exposure == TP_FULL_EXPOSURE || exposure == NO_SURFACE)) {
            whole.max[1]++;
            continue;
        }
        if (whole.max[1] > whole.min[1])
            add_stamp(piece, whole, TP_FULL_EXPOSURE);
        whole.min[1] = whole.max[1] = y + 1;
        for (int x = texels->min[0]; x < texels->max[0]; x = end) {
            if (x > texels->min[0])
                exposure = measure_span(piece, x, y, &end);
            if (exposure > 0)
                add_stamp(piece, (struct tp_texels){{x, y}, {end, y + 1}}, exposure);
        }
    }
    if (whole.max[1] > whole.min[1])
        add_stamp(piece, whole, TP_FULL_EXPOSURE);
}

static void add_piece(struct piece *piece)
{
    if (!tp_texels_clip(&piece->window.texels, piece->print->texels))
        return;
    if (piece->is_shadowed || piece->print->face != TP_ALL_FACES)
        cut_piece(piece);
    else
        add_stamp(piece, piece->window.texels, TP_FULL_EXPOSURE);
}

static void add_print(struct tp_stamper *stamper, const struct tp_print *print, bool is_shadowed)
{
    const struct tp_pages *pages = &stamper->canvas->pages;
    struct piece piece = {stamper, print, {print->texels}, is_shadowed};
    if (!stamper->canvas->is_paged) {
        add_piece(&piece);
        return;
    }
    struct tp_texels over = tp_pages_over(pages, print->texels);
    for (int row = over.min[1]; row < over.max[1]; row++) {
        for (int column = over.min[0]; column < over.max[0]; column++) {
            if (tp_pages_find(pages, column, row, &piece.window))
                add_piece(&piece);
        }
    }
}

/* Whether the print lies on the inside of a hull. Its island's first face speaks for it. */
static bool is_dry(const struct tp_stamper *stamper, const struct tp_print *print)
{
    const struct tp_printer *printer = &stamper->printer;
    const struct tp_charts *charts = printer->charts;
    if (!printer->body->figure || charts->deforms)
        return false;
    const struct tp_chart_face *face =
        &charts->faces.items[charts->members.items[charts->list.items[print->island->chart].first]];
    const vec3s *corners = face->triangle.corners;
    vec3s point = glms_vec3_lerp(glms_vec3_center(corners[0], corners[1]), corners[2], 1.0F / 3);
    point = tp_vec3_step(point, face->normal, print->island->back ? -SHELTER_GAP : SHELTER_GAP);
    tp_space_set_time(stamper->space, printer->dab->time);
    return tp_is_sheltered(stamper->space,
                           &printer->body->node->liquids->items[printer->dab->liquid],
                           tp_transform_point(&printer->to_world, point));
}

void tp_stamper_add(struct tp_stamper *stamper, const struct tp_dab *dab)
{
    struct tp_printer *printer = &stamper->printer;
    tp_printer_take(printer, dab);
    bool is_shadowed = false;
    if (dab->casts_shadows && printer->prints.count) {
        tp_space_set_time(stamper->space, dab->time);
        stamper->space->only = tp_dab_owner(stamper->scene, dab);
        is_shadowed = tp_cover_draw(&stamper->cover, printer, stamper->space);
        stamper->space->only = NULL;
    }
    TP_EACH (print, printer->prints) {
        if (dab->tool != TP_TOOL_WASH || !is_dry(stamper, print))
            add_print(stamper, print, is_shadowed);
    }
}

void tp_stamper_finish(struct tp_stamper *stamper)
{
    tp_printer_finish(&stamper->printer);
    tp_cover_finish(&stamper->cover);
    free(stamper->stamps.items);
}

size_t tp_stamper_run(const struct tp_stamper *stamper, size_t first)
{
    const struct tp_paint_stamp *run = stamper->stamps.items + first;
    size_t earlier = 0; /* the stamps of the dabs before the newest */
    size_t length = 1;
    for (; first + length < stamper->stamps.count; length++) {
        if (run[length].dab != run[length - 1].dab)
            earlier = length;
        /* Each wash has uniforms of its own. */
        if (earlier >= LONGEST_RUN || run[length].tool != run->tool ||
            (earlier && run->tool == TP_TOOL_WASH))
            break;
        for (size_t i = 0; i < earlier; i++) {
            struct tp_texels shared = run[i].texels;
            if (tp_texels_clip(&shared, run[length].texels))
                return length;
        }
    }
    return length;
}
