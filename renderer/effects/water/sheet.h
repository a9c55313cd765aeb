/* A water's surface as a grid, with a line wherever one of its maps changes scale. Each map's
 * coordinates are then linear within a cell, and cost the fragment shader nothing. */
#pragma once

#include "renderer/effects/water/basin.h"

enum tp_sheet_map {
    TP_MAP_STILL,
    TP_MAP_MOVING,
    TP_MAP_WAKE,
    TP_MAP_FLOOR,
    TP_MAP_COUNT,
};

struct tp_sheet_vertex {
    vec2s place;
    float rise;
    vec2s uv[TP_MAP_COUNT];
};

struct tp_sheet {
    TP_ARRAY(struct tp_sheet_vertex) vertices;
    TP_ARRAY(uint32_t) indices;
};

void tp_sheet_init(struct tp_sheet *sheet, const struct tp_basin *basin);
void tp_sheet_finish(struct tp_sheet *sheet);
