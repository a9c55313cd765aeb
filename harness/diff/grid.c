#include "harness/diff/grid.h"

#include <sys/param.h>

#include "common/parallel.h"
#include "harness/diff/allowance.h"
#include "harness/diff/flip.h"
#include "harness/diff/heat.h"
#include "harness/diff/lanes.h"

enum {
    TILE = TP_FLIP_TILE
};

struct measurement {
    const struct tp_comparison *comparison;
    struct tp_diff_grid *grid;
};

/* How the pixels of a row of a tile differ. */
struct steps {
    int different[TILE];
    int changed[TILE];
    int alpha[TILE]; /* in levels, or 0 within rounding */
};

/* Sums down the columns of a row of cells, which is the direction that vectors can add in. */
struct columns {
    float flip[TILE];
    float flip_max[TILE];
    float color[TILE];
    int alpha[TILE];
    int different[TILE];
    int changed[TILE];
};

TP_VECTORIZED static void find_steps(const uint8_t *golden, const uint8_t *actual, int width,
                                     int rounding, struct steps *restrict steps)
{
    for (int x = 0; x < width; x++) {
        const uint8_t *a = &golden[4 * x];
        const uint8_t *b = &actual[4 * x];
        int red = abs(a[0] - b[0]);
        int green = abs(a[1] - b[1]);
        int blue = abs(a[2] - b[2]);
        int alpha = abs(a[3] - b[3]);
        int color = MAX(red, MAX(green, blue));
        /* Straight alpha magnifies the rounding of a faint pixel's colour, which hardly shows. */
        int shown = color * MAX(a[3], b[3]);
        steps->different[x] = (color | alpha) != 0;
        steps->changed[x] = (shown > rounding * UINT8_MAX) | (alpha > rounding);
        steps->alpha[x] = alpha > rounding ? alpha : 0;
    }
}

TP_VECTORIZED static void add_row(const float *errors, const struct steps *steps, int width,
                                  struct columns *restrict sums)
{
    for (int x = 0; x < width; x++) {
        sums->flip[x] += errors[x];
        sums->flip_max[x] = tp_lane_max(sums->flip_max[x], errors[x]);
        sums->color[x] += errors[x] * (float)steps->changed[x];
        sums->alpha[x] += steps->alpha[x] * steps->changed[x];
        sums->different[x] += steps->different[x];
        sums->changed[x] += steps->changed[x];
    }
}

static void measure_row(const struct tp_comparison *comparison, const struct tp_flip_tile *tile,
                        int y, struct columns *sums)
{
    int width = MIN(TILE, comparison->golden->width - tile->left);
    const float *errors = &tile->errors[(y - tile->top) * TILE];
    struct steps steps;
    find_steps(tp_image_at(comparison->golden, tile->left, y),
               tp_image_at(comparison->actual, tile->left, y), width, comparison->limits.rounding,
               &steps);
    for (int x = 0; comparison->limits.edges && x < width; x++)
        steps.changed[x] = steps.changed[x] && !tp_edge_excuses(comparison, tile->left + x, y);
    add_row(errors, &steps, width, sums);
    for (int x = 0; comparison->heat && x < width; x++) {
        tp_heat_paint(tp_image_at(comparison->heat, tile->left + x, y),
                      tp_lane_max(errors[x], (float)steps.alpha[x] / UINT8_MAX));
    }
}

static void store_cells(const struct columns *sums, int width, struct tp_diff_cell *cells)
{
    for (int x = 0; x < width; x++) {
        struct tp_diff_cell *cell = &cells[x / TP_DIFF_CELL];
        cell->flip += sums->flip[x];
        cell->flip_max = tp_lane_max(cell->flip_max, sums->flip_max[x]);
        cell->color += sums->color[x];
        cell->alpha += (float)sums->alpha[x] / UINT8_MAX;
        cell->different += (uint8_t)sums->different[x];
        cell->changed += (uint8_t)sums->changed[x];
    }
}

static void measure_tile(void *context, int index)
{
    const struct measurement *measurement = context;
    const struct tp_image *golden = measurement->comparison->golden;
    int tiles_across = howmany(golden->width, TILE);
    struct tp_flip_tile tile;
    tile.left = index % tiles_across * TILE;
    tile.top = index / tiles_across * TILE;
    if (!tp_flip_evaluate(golden, measurement->comparison->actual, &tile))
        return;

    int bottom = MIN(tile.top + TILE, golden->height);
    for (int top = tile.top; top < bottom; top += TP_DIFF_CELL) {
        struct columns sums = {0};
        for (int y = top; y < MIN(top + TP_DIFF_CELL, bottom); y++)
            measure_row(measurement->comparison, &tile, y, &sums);
        store_cells(
            &sums, MIN(TILE, golden->width - tile.left),
            tp_diff_grid_at(measurement->grid, tile.left / TP_DIFF_CELL, top / TP_DIFF_CELL));
    }
}

void tp_diff_grid_init(struct tp_diff_grid *grid, const struct tp_comparison *comparison)
{
    int width = comparison->golden->width;
    int height = comparison->golden->height;
    grid->columns = howmany(width, TP_DIFF_CELL);
    grid->rows = howmany(height, TP_DIFF_CELL);
    grid->cells = tp_alloc((size_t)grid->columns * (size_t)grid->rows, sizeof(struct tp_diff_cell));
    tp_parallel_for(howmany(width, TILE) * howmany(height, TILE), comparison->threads, measure_tile,
                    &(struct measurement){comparison, grid});
}

void tp_diff_grid_finish(struct tp_diff_grid *grid)
{
    free(grid->cells);
    *grid = (struct tp_diff_grid){0};
}
