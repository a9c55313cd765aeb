/* Counts the fragments of each draw that pass the depth test, on any device. GLES has no query for
 * that, so the draw is made again into a target of the counter's own, where each fragment adds one.
 * The frame's targets are only read. */
#pragma once

#include "renderer/cost/projection.h"
#include "renderer/graph/graph.h"

/* Where a draw's fragments are added up, by the end of its pass. */
struct tp_fragment_sum {
    double *total; /* or NULL */
    float *map;    /* a number for each pixel of the target, from the bottom row; or NULL */
    float weight;  /* of one fragment in the map */
};

/* Set `gpu`, and zero the rest. */
struct tp_counter {
    struct tp_gpu *gpu;
    bool overflowed; /* one draw covered a pixel more often than a byte can tell */

    const struct tp_pass *pass;
    struct tp_target *target;
    /* Passes that share a target share its depth, and others may come between them. */
    TP_ARRAY(struct tp_counted_target {
        const struct tp_pass *first;
        struct tp_target *target;
    })
    open;
    /* Draws that have different channels or pixels are read back together. */
    TP_ARRAY(struct tp_counted_draw {
        struct tp_pixel_box reach;
        int channel;
        struct tp_fragment_sum sum;
    })
    unread;
};

/* Call these from an onlooker. If one pass is counted, so must be all that it draws over. */
bool tp_counter_begin(struct tp_counter *counter, const struct tp_pass *pass,
                      struct tp_error *error);
/* A draw of that pass, or one instance of it. */
bool tp_counter_add(struct tp_counter *counter, const struct tp_draw *draw,
                    struct tp_fragment_sum sum, struct tp_error *error);
void tp_counter_end(struct tp_counter *counter);

void tp_counter_finish(struct tp_counter *counter);
