/* Decides which passes of a scheduled graph need not be drawn, since a kept target holds them. */
#pragma once

#include "renderer/graph/hold.h"

enum tp_reuse {
    TP_REUSE_ALL,
    TP_REUSE_KEPT,  /* with no checkpoints */
    TP_REUSE_STILL, /* as a game would: what moves is drawn in every frame */
    TP_REUSE_NOTHING,
};

/* Gives each kept pass its key and its target, and marks the passes that are `cached`. The draws
 * must have their programs. Unless `recent` is NULL, the other passes may be held. */
bool tp_graph_recall(struct tp_graph *graph, struct tp_gpu *gpu, enum tp_reuse reuse,
                     const struct tp_recent_passes *recent, struct tp_error *error);

/* Where a pass with a history and no `advance` is kept. Its `steps` are those that it now holds. */
struct tp_target *tp_history_target(struct tp_gpu *gpu, const struct tp_pass_spec *spec,
                                    struct tp_error *error);
