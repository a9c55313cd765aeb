/* Packed copies of targets as they were at some step of a history. A device has one shelf of them,
 * which is an item of its cache, and drops the least recently used to stay within its size. */
#pragma once

#include "renderer/gpu/target.h"

enum {
    TP_CHECKPOINT_BYTES = 32 << 20 /* of all together */
};

/* Keeps what an RGBA8 target with one sample holds, which is `contents` after `steps`. */
void tp_checkpoint_save(struct tp_gpu *gpu, const struct tp_target *target,
                        const struct tp_digest *contents, size_t steps);
/* Fills the target from the latest checkpoint that is past its own steps and not past `goal`, if
 * there is one. Returns the steps that it then holds. */
size_t tp_checkpoint_restore(struct tp_gpu *gpu, struct tp_target *target,
                             const struct tp_digest *contents, size_t goal);
