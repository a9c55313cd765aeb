/* Holds programs to their tier's limits, on a device that has far higher ones. */
#pragma once

#include "renderer/gpu/program.h"

/* Refuses a draw's program that the tier's GPUs could not link. Where only some of them could not,
 * it sets the program's `caveats`. */
bool tp_program_check_limits(struct tp_gpu *gpu, const struct tp_draw *draw,
                             struct tp_error *error);

/* "uses dFdx, dFdy or fwidth", for one bit of `caveats`. */
const char *tp_caveat_text(enum tp_caveat caveat);
