/* Holds copies of passes that depend on the camera, for as long as they repeat. A pass that a
 * recent frame also had is steady. Where a steady pass feeds one that is not, its target is copied,
 * and the next such frame starts from there. So a camera that moves never pays for a copy. */
#pragma once

#include "renderer/graph/graph.h"

enum {
    TP_RECENT_PASSES = 512
};

/* The keys of the last frames' passes, as a ring. Zero is empty. */
struct tp_recent_passes {
    struct tp_recent_pass {
        struct tp_digest key;
        double ms; /* when it was last drawn */
    } items[TP_RECENT_PASSES];
    size_t count;
};

/* The pass must have its key. Sets `steady` and `spared_ms`. */
void tp_pass_recognize(struct tp_pass *pass, const struct tp_recent_passes *recent);
/* For a pass that the frame needs, once those that follow it are recognized. Sets `held` if it has
 * a copy or should leave one, and `cached` if it has. */
bool tp_pass_find_copy(struct tp_pass *pass, struct tp_gpu *gpu, struct tp_error *error);
/* Notes the passes of a graph that has run. */
void tp_graph_remember(const struct tp_graph *graph, struct tp_recent_passes *recent);
