/* What moved between two sheets of one cell. Neither has any noise, so any difference is real. */
#pragma once

#include "harness/cost/finding.h"

/* A program, or one of the frame's totals, is `dearer` if it rose by more than `percent`. A program
 * also is if it starts to spill, or runs fewer threads. */
void tp_findings_add_changes(struct tp_findings *findings, const struct tp_cost_sheet *base,
                             const struct tp_cost_sheet *sheet, double percent);
