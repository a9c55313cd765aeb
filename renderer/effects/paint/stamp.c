#include "renderer/effects/paint/stamp.h"

#include "common/transform.h"
#include "renderer/effects/paint/exposure.h"
#include "renderer/effects/paint/splat.h"
#include "renderer/effects/paint/wet.h"
#include "renderer/world/motion.h"

enum {
    TEXELS_PER_DRAW = 1024 /* that a crop must save, since it takes draws of its own */
};

static const float NO_LIMIT = 100;      /* radii */
static const float SHELTER_GAP = 0.02F; /* metres off a surface at which it is asked if it is dry */

/* A piece that is being stamped. */
struct piece {
    struct tp_stamper *stamper;
    const struct tp_print *print;
    struct tp_window window;
    struct tp_texels spared;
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

static struct tp_texels in_map(const struct tp_window *window, struct tp_texels texels)
{
    for (int axis = 0; axis < 2; axis++) {
        texels.min[axis] += window->shift[axis];
        texels.max[axis] += window->shift[axis];
    }
    return texels;
}

static int count_texels(struct tp_texels texels)
{
    return (texels.max[0] - texels.min[0]) * (texels.max[1] - texels.min[1]);
}

static void add_stamp(void *context, struct tp_texels texels, int exposure)
{
    const struct piece *piece = context;
    const struct tp_dab *dab = piece->stamper->printer.dab;
    struct tp_paint_stamp stamp = {dab->tool, dab, in_map(&piece->window, texels)};
    struct tp_texels spared = piece->spared;
    if (!tp_texels_clip(&spared, stamp.texels))
        return;
    stamp.is_cropped = count_texels(texels) - count_texels(spared) >= TEXELS_PER_DRAW;
    if (stamp.is_cropped)
        stamp.texels = spared;
    for (int i = 0; i < 4; i++) {
        stamp.corners[i] = make_corner(piece, i & 1 ? texels.max[0] : texels.min[0],
                                       i & 2 ? texels.max[1] : texels.min[1], exposure);
    }
    TP_PUSH(piece->stamper->stamps, stamp);
}

static void add_piece(struct tp_stamper *stamper, const struct tp_piece *listed, bool is_shadowed)
{
    struct piece piece = {stamper, listed->print, listed->window, listed->spared};
    if (!is_shadowed && listed->print->face == TP_ALL_FACES) {
        add_stamp(&piece, listed->window.texels, TP_FULL_EXPOSURE);
        return;
    }
    tp_cut_by_exposure(&(struct tp_exposure_cut){&stamper->printer, listed, stamper->canvas->bed,
                                                 is_shadowed ? &stamper->cover : NULL, add_stamp,
                                                 &piece});
}

static void list_piece(struct tp_stamper *stamper, const struct tp_print *print,
                       struct tp_window window)
{
    if (tp_texels_clip(&window.texels, print->texels))
        TP_PUSH(stamper->pieces, (struct tp_piece){print, window, in_map(&window, window.texels)});
}

static void list_pages(struct tp_stamper *stamper, const struct tp_print *print)
{
    const struct tp_pages *pages = &stamper->canvas->pages;
    struct tp_texels over = tp_pages_over(pages, print->texels);
    for (int row = over.min[1]; row < over.max[1]; row++) {
        for (int column = over.min[0]; column < over.max[0]; column++) {
            struct tp_window window;
            if (tp_pages_find(pages, column, row, &window))
                list_piece(stamper, print, window);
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

static void take(struct tp_stamper *stamper, const struct tp_dab *dab)
{
    tp_printer_take(&stamper->printer, dab);
    stamper->pieces.count = 0;
    TP_EACH (print, stamper->printer.prints) {
        if (dab->tool == TP_TOOL_WASH && is_dry(stamper, print))
            continue;
        if (stamper->canvas->is_paged)
            list_pages(stamper, print);
        else
            list_piece(stamper, print, (struct tp_window){print->texels});
    }
}

/* Whether anything may hide a surface from the printer's dab, which `cover` then tells. */
static bool find_cover(struct tp_stamper *stamper)
{
    const struct tp_dab *dab = stamper->printer.dab;
    if (!dab->casts_shadows)
        return false;
    tp_space_set_time(stamper->space, dab->time);
    stamper->space->only = tp_dab_owner(stamper->scene, dab);
    bool is_shadowed = tp_cover_draw(&stamper->cover, &stamper->printer, stamper->space);
    stamper->space->only = NULL;
    return is_shadowed;
}

static void sift(struct tp_stamper *stamper, struct tp_burial *burial, const struct tp_dab *dab)
{
    take(stamper, dab);
    for (size_t i = stamper->pieces.count; i-- > 0;) {
        struct tp_piece *piece = &stamper->pieces.items[i];
        if (dab->tool == TP_TOOL_WASH || tp_burial_spares(burial, &stamper->printer, piece))
            TP_PUSH(stamper->spared, (struct tp_spared){dab, i, piece->spared});
    }
    tp_burial_settle(burial, burial->coats.count && find_cover(stamper));
}

void tp_stamper_sift(struct tp_stamper *stamper, const struct tp_dabs *dabs, size_t first,
                     size_t end, const struct tp_picture *splats)
{
    struct tp_burial burial;
    tp_burial_init(&burial, stamper->canvas->bed, splats);
    for (size_t i = end; i-- > first;)
        sift(stamper, &burial, &dabs->items[stamper->canvas->deliveries.items[i]]);
    tp_burial_finish(&burial);
    stamper->is_sifted = true;
}

/* Leaves in `pieces` those of the dab that are to be drawn. */
static void take_spared(struct tp_stamper *stamper, const struct tp_dab *dab)
{
    size_t kept = 0;
    for (; stamper->spared.count; stamper->spared.count--) {
        const struct tp_spared *next = &stamper->spared.items[stamper->spared.count - 1];
        if (next->dab != dab)
            break;
        if (!kept)
            take(stamper, dab);
        stamper->pieces.items[kept] = stamper->pieces.items[next->piece];
        stamper->pieces.items[kept++].spared = next->texels;
    }
    stamper->pieces.count = kept;
}

void tp_stamper_add(struct tp_stamper *stamper, const struct tp_dab *dab)
{
    if (stamper->is_sifted)
        take_spared(stamper, dab);
    else
        take(stamper, dab);
    bool is_shadowed = stamper->pieces.count && find_cover(stamper);
    TP_EACH (piece, stamper->pieces)
        add_piece(stamper, piece, is_shadowed);
}

void tp_stamper_finish(struct tp_stamper *stamper)
{
    tp_printer_finish(&stamper->printer);
    tp_cover_finish(&stamper->cover);
    free(stamper->spared.items);
    free(stamper->pieces.items);
    free(stamper->stamps.items);
}
