/* Two image files, compared. */
#pragma once

#include "harness/diff/verdict.h"

struct tp_pair {
    const char *golden_path;
    const char *actual_path;
    const char *heat_path; /* optional; nothing is written if the sizes differ */
    bool heat_if_identical;
};

/* Takes the limits, the masks and the threads from `settings`. */
bool tp_pair_compare(const struct tp_pair *pair, const struct tp_comparison *settings,
                     struct tp_verdict *verdict, struct tp_error *error);
