/* The cells of a grid whose centres lie in a triangle. Two triangles that share an edge never share
 * a cell. */
#pragma once

#include "common/math.h"

struct tp_raster {
    vec2s corners[3]; /* from the least y to the greatest */
    int y;            /* the current row */
    int start;        /* its cells, from `start` up to `end` */
    int end;
};

struct tp_raster tp_raster_start(const vec2s corners[3]);
/* Moves to the next row; false after the last. */
bool tp_raster_next(struct tp_raster *raster);
