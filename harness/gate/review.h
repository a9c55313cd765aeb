/* The goldens that a branch has changed, as the results of a check. It renders nothing. */
#pragma once

#include "harness/gate/results.h"

struct tp_review {
    const struct tp_revision *base;
    const char *golden;
    const char *out;
    const struct tp_tolerance *tolerance;
    bool lists_all; /* those that have not changed too */
};

bool tp_review_goldens(const struct tp_review *review, struct tp_results *results,
                       struct tp_error *error);
