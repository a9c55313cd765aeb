#include "renderer/effects/water/grid.h"

#include <sys/param.h>

void tp_grid_add(struct tp_grid *grid, int axis, float at, unsigned knots)
{
    TP_PUSH(grid->lines[axis], (struct tp_grid_line){at, knots});
}

static int by_place(const void *a, const void *b)
{
    return TP_ORDER(((const struct tp_grid_line *)a)->at, ((const struct tp_grid_line *)b)->at);
}

void tp_grid_end(struct tp_grid *grid, struct tp_rect area)
{
    for (int axis = 0; axis < 2; axis++) {
        tp_grid_add(grid, axis, area.min.raw[axis], 0);
        tp_grid_add(grid, axis, area.max.raw[axis], 0);
        TP_SORT(grid->lines[axis], by_place);
        struct tp_grid_line *lines = grid->lines[axis].items;
        size_t kept = 0;
        TP_EACH (line, grid->lines[axis]) {
            if (kept && line->at == lines[kept - 1].at)
                lines[kept - 1].knots |= line->knots;
            else if (line->at >= area.min.raw[axis] && line->at <= area.max.raw[axis])
                lines[kept++] = *line;
        }
        grid->lines[axis].count = kept;
    }
}

void tp_grid_finish(struct tp_grid *grid)
{
    free(grid->lines[0].items);
    free(grid->lines[1].items);
}

size_t tp_grid_lines_before(const struct tp_grid *grid, int axis, float at)
{
    size_t low = 0;
    size_t high = grid->lines[axis].count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (grid->lines[axis].items[middle].at < at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct tp_block tp_grid_block(const struct tp_grid *grid, struct tp_rect rect)
{
    struct tp_block block;
    for (int axis = 0; axis < 2; axis++) {
        size_t first = tp_grid_lines_before(grid, axis, nextafterf(rect.min.raw[axis], FLT_MAX));
        size_t last = tp_grid_lines_before(grid, axis, rect.max.raw[axis]);
        block.first[axis] = MAX(first, 1) - 1;
        block.last[axis] = MIN(last, grid->lines[axis].count - 1);
    }
    return block;
}
