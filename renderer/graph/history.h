/* Brings a kept target that has a history to its last step, from the nearest state at hand. */
#pragma once

#include "renderer/graph/graph.h"

/* The pass's target is bound, and holds its `steps`. */
bool tp_history_advance(const struct tp_pass *pass, struct tp_gpu *gpu, struct tp_error *error);
