#include "harness/diff/verdict.h"

#include <sys/param.h>

#include "harness/diff/allowance.h"
#include "harness/diff/grid.h"
#include "harness/diff/heat.h"

enum {
    /* Windows overlap, so that a change counts in full wherever it falls on the grid. */
    WINDOW_CELLS = 2
};

const char *const tp_rule_names[TP_RULE_COUNT] = {
    [TP_RULE_LOCAL] = "local",
    [TP_RULE_MEAN] = "mean",
    [TP_RULE_ALPHA] = "alpha",
};

static double pixel_count(const struct tp_image *image)
{
    return (double)image->width * image->height;
}

static void read_plain_metric(const struct tp_diff_grid *grid, const struct tp_image *image,
                              struct tp_verdict *verdict)
{
    double sum = 0;
    for (int i = 0; i < grid->columns * grid->rows; i++) {
        sum += (double)grid->cells[i].flip;
        verdict->flip_max = MAX(verdict->flip_max, (double)grid->cells[i].flip_max);
        verdict->different_pixels += grid->cells[i].different;
    }
    verdict->flip_mean = sum / pixel_count(image);
}

/* The mean's place is the box round all the changes. */
static void read_mean(const struct tp_diff_grid *grid, const struct tp_image *image,
                      struct tp_verdict *verdict)
{
    struct tp_reading *mean = &verdict->readings[TP_RULE_MEAN];
    int left = image->width;
    int top = image->height;
    int right = 0;
    int bottom = 0;
    for (int row = 0; row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++) {
            const struct tp_diff_cell *cell = tp_diff_grid_at(grid, column, row);
            if (!cell->changed)
                continue;
            mean->value += (double)cell->color;
            verdict->changed_pixels += cell->changed;
            left = MIN(left, column * TP_DIFF_CELL);
            top = MIN(top, row * TP_DIFF_CELL);
            right = MAX(right, (column + 1) * TP_DIFF_CELL);
            bottom = (row + 1) * TP_DIFF_CELL;
        }
    }
    mean->value /= pixel_count(image);
    if (verdict->changed_pixels)
        mean->where =
            tp_rectangle_clip((struct tp_rectangle){left, top, right - left, bottom - top}, image);
}

static void keep_worst(struct tp_reading *reading, double value, struct tp_rectangle where)
{
    if (value > reading->value) {
        reading->value = value;
        reading->where = where;
    }
}

static void read_window(const struct tp_diff_grid *grid, const struct tp_image *image, int column,
                        int row, struct tp_verdict *verdict)
{
    double color = 0;
    double alpha = 0;
    for (int y = row; y < MIN(row + WINDOW_CELLS, grid->rows); y++) {
        for (int x = column; x < MIN(column + WINDOW_CELLS, grid->columns); x++) {
            color += (double)tp_diff_grid_at(grid, x, y)->color;
            alpha += (double)tp_diff_grid_at(grid, x, y)->alpha;
        }
    }
    const int side = WINDOW_CELLS * TP_DIFF_CELL;
    struct tp_rectangle where = tp_rectangle_clip(
        (struct tp_rectangle){column * TP_DIFF_CELL, row * TP_DIFF_CELL, side, side}, image);
    /* A window that the frame's side cuts short is no more sensitive than a whole one. */
    double area = MIN(side, image->width) * MIN(side, image->height);
    keep_worst(&verdict->readings[TP_RULE_LOCAL], color / area, where);
    keep_worst(&verdict->readings[TP_RULE_ALPHA], alpha / area, where);
}

static void read_rules(const struct tp_diff_grid *grid, const struct tp_image *image,
                       struct tp_verdict *verdict)
{
    read_mean(grid, image, verdict);
    for (int row = 0; verdict->changed_pixels && row < grid->rows; row++) {
        for (int column = 0; column < grid->columns; column++)
            read_window(grid, image, column, row, verdict);
    }
}

/* FLIP's filters would carry a masked change out past the mask, so the rules get a grid of their
 * own, of a frame without it. */
static void measure(const struct tp_comparison *comparison, struct tp_verdict *verdict)
{
    struct tp_comparison plain = *comparison;
    if (comparison->masks.count)
        plain.heat = NULL;
    struct tp_diff_grid grid;
    tp_diff_grid_init(&grid, &plain);
    read_plain_metric(&grid, comparison->golden, verdict);

    if (comparison->masks.count) {
        struct tp_image unmasked;
        tp_masks_apply(comparison, &unmasked);
        struct tp_comparison judged = *comparison;
        judged.actual = &unmasked;
        tp_diff_grid_finish(&grid);
        tp_diff_grid_init(&grid, &judged);
        tp_image_finish(&unmasked);
    }
    read_rules(&grid, comparison->golden, verdict);
    tp_diff_grid_finish(&grid);
}

struct tp_verdict tp_verdict_reach(const struct tp_comparison *comparison)
{
    const struct tp_image *golden = comparison->golden;
    const struct tp_image *actual = comparison->actual;
    struct tp_verdict verdict = {
        .same_size = golden->width == actual->width && golden->height == actual->height,
        .golden_size = {golden->width, golden->height},
        .actual_size = {actual->width, actual->height},
        .readings[TP_RULE_LOCAL].limit = comparison->limits.local,
        .readings[TP_RULE_MEAN].limit = comparison->limits.mean,
        .readings[TP_RULE_ALPHA].limit = comparison->limits.alpha,
        .rounding = comparison->limits.rounding,
        .edges = comparison->limits.edges,
        .masks = comparison->masks,
    };
    if (comparison->heat)
        *comparison->heat = (struct tp_image){0};
    if (!verdict.same_size)
        return verdict;

    if (comparison->heat)
        tp_heat_init(comparison->heat, golden, comparison->masks);
    measure(comparison, &verdict);
    verdict.pass = true;
    for (int rule = 0; rule < TP_RULE_COUNT; rule++)
        verdict.pass &= tp_reading_holds(&verdict.readings[rule]);
    return verdict;
}

char *tp_verdict_describe(const struct tp_verdict *verdict)
{
    if (!verdict->same_size) {
        return tp_format("size is %dx%d, not %dx%d", verdict->actual_size[0],
                         verdict->actual_size[1], verdict->golden_size[0], verdict->golden_size[1]);
    }
    if (tp_verdict_is_identical(verdict))
        return tp_format("identical");
    if (verdict->pass) {
        return tp_format("%zu %s, within tolerance", verdict->different_pixels,
                         verdict->different_pixels == 1 ? "pixel differs" : "pixels differ");
    }
    struct tp_buffer text = {0};
    for (int rule = 0; rule < TP_RULE_COUNT; rule++) {
        const struct tp_reading *reading = &verdict->readings[rule];
        if (tp_reading_holds(reading))
            continue;
        tp_buffer_printf(&text, "%s%s error %.3g (limit %g) in %dx%d at (%d, %d)",
                         text.size ? "; " : "", tp_rule_names[rule], reading->value, reading->limit,
                         reading->where.width, reading->where.height, reading->where.x,
                         reading->where.y);
    }
    return text.data;
}
