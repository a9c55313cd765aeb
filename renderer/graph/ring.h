/* Checkpoints of a history whose target has any format. They never leave the GPU: one is made every
 * TP_RING_STEPS, and they take turns in a ring of `size` targets. Each call is about the history of
 * `spec`, at its number of steps. */
#pragma once

#include "renderer/graph/graph.h"

enum {
    TP_RING_STEPS = 240
};

/* The size for histories whose targets take `bytes` together. It may be 0. */
size_t tp_ring_size(const struct tp_gpu *gpu, size_t bytes);
bool tp_ring_holds(struct tp_gpu *gpu, const struct tp_pass_spec *spec, size_t size);
/* Copies the history's target to its checkpoint, or else back from that. */
bool tp_ring_copy(struct tp_gpu *gpu, const struct tp_pass_spec *spec, size_t size, bool restores,
                  struct tp_error *error);
