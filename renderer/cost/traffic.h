/* What a pass asks of a driver and of memory, besides its vertices and fragments. */
#pragma once

#include "renderer/graph/graph.h"
#include "renderer/scene/count.h"

/* For each pass of a graph that is running, whether a game would draw it only once: it is kept and
 * nothing in it moves, or it serves only such passes. The caller frees the list. */
bool *tp_find_baked_passes(const struct tp_graph *graph);

/* Sets the pass's changes of program and of texture, and the bytes that a tiled GPU would load and
 * store for it. */
void tp_count_traffic(const bool *baked, const struct tp_pass *pass, double counts[TP_COUNT_KINDS]);
