/* How far a frame may stray from its golden. The tables in tolerance.c explain each field, and
 * harness/diff/ applies them. */
#pragma once

#include "common/field.h"

enum {
    TP_MAX_MASKS = 256,
    TP_MAX_EDGE_SHIFT = 4
};

struct tp_limits {
    int rounding;
    int edges;
    double local;
    double mean;
    double alpha;
};

/* In pixels from the top left. */
struct tp_rectangle {
    int x;
    int y;
    int width;
    int height;
};

struct tp_masks {
    struct tp_rectangle *items;
    size_t count, room;
};

struct tp_tolerance {
    struct tp_limits same_driver;
    struct tp_limits other_driver;
    struct tp_masks masks;
};

extern const struct tp_table tp_tolerance_table;
