/* What a sweep can settle about its budgets before it times anything. */
#pragma once

#include "harness/lab/sweep.h"

/* Rejects a rule that applies to no cell, and then has each cell record the counts that it is over.
 */
bool tp_sweep_check_counts(const struct tp_sweep *sweep, struct tp_error *error);
