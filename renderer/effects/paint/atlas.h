/* A body's charts, packed as islands into a square map: its paint UVs, and the point of its surface
 * that each texel stands for. */
#pragma once

#include "renderer/effects/paint/chart.h"

enum {
    TP_ISLAND_PADDING = 2, /* texels on each side, which continue the island's surface */
    TP_SMALLEST_ATLAS = 32
};

/* A chart has one island, or two if it has two sides. */
struct tp_island {
    uint32_t chart;
    bool back;
    int x; /* its rectangle in texels, with the padding */
    int y;
    int width;
    int height;
    vec3s origin; /* along the chart's axes: texel (0, 0) of the map, at the lowest height */
    float rise;   /* metres from the lowest height to the highest */
};

struct tp_paint_atlas {
    struct tp_digest key;
    int size;
    float density; /* texels a metre */
    TP_ARRAY(struct tp_island) islands;
    struct tp_tree tree; /* of the islands, in chart space */
    size_t homeless;     /* charts with no room, which show the paint of the nearest island */
    vec4s *uvs;          /* for each corner of each face: xy on its front, and zw on its back */
    /* For each texel: its height within the rise, high byte first, then its normal across and along
     * the chart. All zero where no surface is near. Row 0 lies at v = 0. */
    struct tp_picture surface;
    float *shares; /* of the body's area, for each texel */
};

/* The result belongs to the cache. */
const struct tp_paint_atlas *tp_paint_atlas_of(struct tp_cache *cache,
                                               const struct tp_charts *charts, int size);

/* A point of chart space in an island: texels of the map, and metres above the lowest height. */
vec3s tp_island_locate(const struct tp_paint_atlas *atlas, const struct tp_charts *charts,
                       const struct tp_island *island, vec3s point);
