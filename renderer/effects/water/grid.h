/* Lines across a water, along X and along Z, and the cells between them. */
#pragma once

#include "common/memory.h"
#include "renderer/effects/water/rect.h"

struct tp_grid_line {
    float at;
    unsigned knots; /* a bit for each map that changes its scale here */
};

/* Zero is empty. */
struct tp_grid {
    TP_ARRAY(struct tp_grid_line) lines[2];
};

/* The cells between two lines on each axis. */
struct tp_block {
    size_t first[2];
    size_t last[2];
};

#define TP_EACH_CELL(x, y, block)                                   \
    for (size_t y = (block).first[1]; (y) < (block).last[1]; (y)++) \
        for (size_t x = (block).first[0]; (x) < (block).last[0]; (x)++)

void tp_grid_add(struct tp_grid *grid, int axis, float at, unsigned knots);
/* Adds the edges of `area`, drops the lines outside it, and sorts the rest. */
void tp_grid_end(struct tp_grid *grid, struct tp_rect area);
void tp_grid_finish(struct tp_grid *grid);

/* How many lines lie before `at`. */
size_t tp_grid_lines_before(const struct tp_grid *grid, int axis, float at);
/* The cells that `rect` touches. */
struct tp_block tp_grid_block(const struct tp_grid *grid, struct tp_rect rect);

static inline size_t tp_grid_size(const struct tp_grid *grid)
{
    return grid->lines[0].count * grid->lines[1].count;
}

/* Numbers a crossing of two lines, and the cell that starts there, up to tp_grid_size. */
static inline size_t tp_grid_index(const struct tp_grid *grid, size_t x, size_t y)
{
    return y * grid->lines[0].count + x;
}

static inline vec2s tp_grid_place(const struct tp_grid *grid, size_t index)
{
    size_t across = grid->lines[0].count;
    return tp_vec2(grid->lines[0].items[index % across].at,
                   grid->lines[1].items[index / across].at);
}
