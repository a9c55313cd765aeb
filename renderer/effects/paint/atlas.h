/* A body's charts, packed as islands into a square map, which gives it its paint UVs. */
#pragma once

#include <sys/param.h>

#include "renderer/effects/paint/chart.h"

enum {
    TP_ISLAND_PADDING = 2, /* texels on each side, which continue the island's surface */
    TP_SMALLEST_ATLAS = 32
};

/* Texels, from `min` up to `max`. */
struct tp_texels {
    int min[2];
    int max[2];
};

/* Cuts `texels` down to what it shares with `other`, and returns whether any are left. */
static inline bool tp_texels_clip(struct tp_texels *texels, struct tp_texels other)
{
    for (int axis = 0; axis < 2; axis++) {
        texels->min[axis] = MAX(texels->min[axis], other.min[axis]);
        texels->max[axis] = MIN(texels->max[axis], other.max[axis]);
    }
    return texels->min[0] < texels->max[0] && texels->min[1] < texels->max[1];
}

static inline struct tp_texels tp_texels_grow(struct tp_texels texels, int margin)
{
    return (struct tp_texels){{texels.min[0] - margin, texels.min[1] - margin},
                              {texels.max[0] + margin, texels.max[1] + margin}};
}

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

static inline struct tp_texels tp_island_texels(const struct tp_island *island)
{
    return (struct tp_texels){{island->x, island->y},
                              {island->x + island->width, island->y + island->height}};
}

struct tp_paint_atlas {
    struct tp_digest key;
    int size;
    float density; /* texels a metre */
    TP_ARRAY(struct tp_island) islands;
    struct tp_tree tree; /* of the islands, in chart space */
    size_t homeless;     /* charts with no room, which show the paint of the nearest island */
    vec4s *uvs;          /* for each corner of each face: xy on its front, and zw on its back */
};

/* The result belongs to the cache. */
const struct tp_paint_atlas *tp_paint_atlas_of(struct tp_cache *cache,
                                               const struct tp_charts *charts, int size);

/* A point of chart space in an island: texels of the map, and metres above the lowest height. */
vec3s tp_island_locate(const struct tp_paint_atlas *atlas, const struct tp_charts *charts,
                       const struct tp_island *island, vec3s point);

/* The bounds of one of the island's faces, in texels of the map, at height 0. */
struct tp_box tp_face_on_island(const struct tp_paint_atlas *atlas, const struct tp_island *island,
                                uint32_t face);
