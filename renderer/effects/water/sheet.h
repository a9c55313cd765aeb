/* A water's surface as triangles, as few as its zones and its waves allow. None crosses a line
 * where a map that it reads changes scale, so the maps' coordinates cost the fragment shader
 * nothing. */
#pragma once

#include "renderer/effects/water/zones.h"

struct tp_sheet_vertex {
    vec2s place;
    float rise;
    vec2s uv[TP_MAP_COUNT];
};

struct tp_sheet {
    TP_ARRAY(struct tp_sheet_vertex) vertices;
    TP_ARRAY(uint32_t) indices;
    size_t starts[TP_ZONE_COUNT + 1]; /* of each zone's indices, and their end */
};

/* As tp_zones_init. The arena owns the result. */
const struct tp_sheet *tp_sheet_create(struct tp_arena *arena, const struct tp_basin *basin,
                                       const struct tp_viewport *viewport);
