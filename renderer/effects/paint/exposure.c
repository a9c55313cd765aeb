#include "renderer/effects/paint/exposure.h"

/* A set of exposures, as bits. That of a texel is empty where no stamp can change it. */
typedef uint16_t exposures;

enum {
    HIDDEN = 1 << 0,
    FULLY_EXPOSED = 1 << TP_FULL_EXPOSURE,
};

static void measure_row(const struct tp_exposure_cut *cut, int y, exposures *row)
{
    const struct tp_print *print = cut->piece->print;
    const struct tp_window *window = &cut->piece->window;
    const struct tp_bed *bed = cut->bed;
    int left = window->texels.min[0];
    int first = (y + window->shift[1]) * bed->surface.image.width + left + window->shift[0];
    vec2s center = tp_vec2((float)left + 0.5F, (float)y + 0.5F);
    vec3s start = glms_mat3_mulv(print->to_brush, tp_print_offset(cut->printer, print, center));
    vec3s across = glms_vec3_divs(print->to_brush.col[0], cut->printer->atlas->density);
    vec3s up = glms_vec3_scale(print->to_brush.col[2], print->island->rise / UINT16_MAX);
    float reach = 1 + print->rim;
    for (int x = 0; x < window->texels.max[0] - left; x++) {
        const uint8_t *surface = &bed->surface.image.pixels[4 * ((size_t)first + (size_t)x)];
        if (!surface[2])
            continue;
        if (print->face != TP_ALL_FACES && bed->faces[first + x] != print->face) {
            row[x] = HIDDEN;
            continue;
        }
        vec3s point = tp_vec3_step(tp_vec3_step(start, across, (float)x), up,
                                   (float)(surface[0] << 8 | surface[1]));
        if (!cut->cover)
            row[x] = FULLY_EXPOSED;
        else if (glms_vec3_norm2(point) <= reach * reach)
            row[x] = (exposures)(1 << tp_cover_exposure(cut->cover, point));
    }
}

static bool is_mixed(exposures set)
{
    return set & (set - 1);
}

/* Stops once it has found two. */
static exposures gather(const struct tp_texels *whole, const exposures *all, struct tp_texels part)
{
    exposures found = 0;
    int width = whole->max[0] - whole->min[0];
    for (int y = part.min[1]; y < part.max[1] && !is_mixed(found); y++) {
        const exposures *row = all + (y - whole->min[1]) * width + part.min[0] - whole->min[0];
        for (int x = 0; x < part.max[0] - part.min[0]; x++)
            found |= row[x];
    }
    return found;
}

/* The roundest number above `min` and under `max`. Rasterisers shade whole blocks of texels, so
 * squat rectangles with round edges waste the least. */
static int split_between(int min, int max)
{
    int step = 1 << (31 - __builtin_clz((unsigned)(min ^ (max - 1))));
    return (max - 1) / step * step;
}

static void divide(const struct tp_exposure_cut *cut, const exposures *all, struct tp_texels part)
{
    const struct tp_window *window = &cut->piece->window;
    exposures found = gather(&window->texels, all, part);
    if (found <= HIDDEN)
        return;
    if (!is_mixed(found)) {
        cut->take(cut->context, part, __builtin_ctz(found));
        return;
    }
    int axis = part.max[1] - part.min[1] >= part.max[0] - part.min[0];
    int shift = window->shift[axis];
    struct tp_texels rest = part;
    part.max[axis] = rest.min[axis] =
        split_between(part.min[axis] + shift, part.max[axis] + shift) - shift;
    divide(cut, all, part);
    divide(cut, all, rest);
}

void tp_cut_by_exposure(const struct tp_exposure_cut *cut)
{
    const struct tp_texels *texels = &cut->piece->window.texels;
    size_t width = (size_t)(texels->max[0] - texels->min[0]);
    exposures *all = tp_alloc(width * (size_t)(texels->max[1] - texels->min[1]), sizeof(*all));
    for (int y = texels->min[1]; y < texels->max[1]; y++)
        measure_row(cut, y, all + (size_t)(y - texels->min[1]) * width);
    divide(cut, all, *texels);
    free(all);
}
