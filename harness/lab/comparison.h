/* Two stored sweeps, matched cell by cell and judged together. */
#pragma once

#include "harness/lab/results.h"
#include "harness/lab/verdict.h"

struct tp_match {
    char *title;
    const struct tp_cell *before; /* NULL if that sweep has no samples of it */
    const struct tp_cell *after;
    struct tp_judgement judgement; /* where there are both */
};

/* It borrows from the sweeps. Zero is empty. */
struct tp_sweep_comparison {
    enum tp_speed verdict;
    TP_ARRAY(struct tp_match) matches;
};

struct tp_sweep_comparison_rules {
    struct tp_thresholds thresholds;
    bool across_devices;
};

/* Fails if the sweeps measured different things, have no cell in common, or ran on different
 * devices without leave. Finish the comparison even then. */
bool tp_compare_sweeps(const struct tp_sweep_results *before, const struct tp_sweep_results *after,
                       const struct tp_sweep_comparison_rules *rules,
                       struct tp_sweep_comparison *comparison, struct tp_error *error);
void tp_sweep_comparison_finish(struct tp_sweep_comparison *comparison);
