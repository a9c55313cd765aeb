/* A map that holds only the parts of a large atlas where paint has landed: square pages, in the
 * order in which they were first hit. shaders/paint/paint.glsl has the same figures. */
#pragma once

#include "renderer/effects/paint/bake.h"

enum {
    TP_PAGE_SIDE = 32,
    TP_PAGE_BORDER = 2, /* copies of the neighbours' texels, as far as shading reads */
    TP_PAGE_STEP = TP_PAGE_SIDE - 2 * TP_PAGE_BORDER,
    TP_SMALLEST_PAGED_MAP = 4 * TP_PAGE_SIDE
};

/* Zero may be finished. */
struct tp_pages {
    int across;      /* of the atlas */
    uint32_t *slots; /* for each page: its place in the map. Slot 0 stays bare, for all the rest */
    TP_ARRAY(uint32_t) held; /* the pages in slots 1, 2, ... */
    size_t most;

    /* Filled by tp_pages_bake. */
    int side; /* of the map */
    size_t baked;
    struct tp_bed bed;
    struct tp_picture table; /* for each page: its slot's column and row, in red and green */
};

void tp_pages_init(struct tp_pages *pages, int atlas_size, int largest_side);
void tp_pages_finish(struct tp_pages *pages);

/* The columns and rows of the pages that hold any of these texels. */
struct tp_texels tp_pages_over(const struct tp_pages *pages, struct tp_texels texels);
/* Gives those pages slots; false if there are too few. */
bool tp_pages_claim(struct tp_pages *pages, struct tp_texels texels);
void tp_pages_bake(struct tp_pages *pages, struct tp_cache *cache,
                   const struct tp_paint_atlas *atlas, const struct tp_charts *charts);
/* Where a page lies in the map; false if it has no slot. */
bool tp_pages_find(const struct tp_pages *pages, int column, int row, struct tp_window *window);
