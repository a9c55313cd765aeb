/* Measures where two images differ, as a grid of sums for the rules to read. Each cell is summed by
 * one thread in one order, so the result does not depend on how many there are. */
#pragma once

#include "harness/diff/verdict.h"

enum {
    TP_DIFF_CELL = 8
};

struct tp_diff_cell {
    float flip; /* of all pixels */
    float flip_max;
    float color; /* FLIP, of the changed pixels */
    float alpha;
    uint8_t different;
    uint8_t changed;
};

struct tp_diff_grid {
    int columns;
    int rows;
    struct tp_diff_cell *cells;
};

/* Takes images of one size, and pays no heed to masks. Paints errors over the heat map, if any. */
void tp_diff_grid_init(struct tp_diff_grid *grid, const struct tp_comparison *comparison);
void tp_diff_grid_finish(struct tp_diff_grid *grid);

static inline struct tp_diff_cell *tp_diff_grid_at(const struct tp_diff_grid *grid, int column,
                                                   int row)
{
    return &grid->cells[row * grid->columns + column];
}
