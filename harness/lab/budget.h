/* Limits on the median time of a frame or a pass. A cell records those that apply to it, so that
 * every report can show them. */
#pragma once

#include "common/text.h"
#include "harness/cost/quota.h"
#include "harness/lab/results.h"

/* Where the frame budget that a tier declares is enforced. */
enum tp_tier_budget_use {
    TP_TIER_BUDGETS_HARDWARE,
    TP_TIER_BUDGETS_ALL,
    TP_TIER_BUDGETS_NONE,
};

struct tp_budget {
    char *tier; /* NULL for every tier */
    char *pass; /* or "frame" */
    double ms;
};

struct tp_budgets {
    enum tp_tier_budget_use of_tiers;
    TP_ARRAY(struct tp_budget) rules;
    struct tp_quotas counts;
};

/* Adds a rule written as "[TIER:]PASS=MS", or one on a count. */
bool tp_budgets_add(struct tp_budgets *budgets, const char *text, struct tp_error *error);
void tp_budgets_finish(struct tp_budgets *budgets);
/* Records the cell's limits. A rule that names its tier wins over one that doesn't. */
void tp_budgets_apply(const struct tp_budgets *budgets, struct tp_cell *cell);
/* Rejects a rule that no cell is subject to, since it could never fail. */
bool tp_budgets_check_used(const struct tp_budgets *budgets, const struct tp_sweep_results *results,
                           struct tp_error *error);

/* `series` is the cell's frame or one of its passes. NAN if it has no limit. */
double tp_cell_budget(const struct tp_cell *cell, const struct tp_series *series);
bool tp_is_over_budget(const struct tp_cell *cell, const struct tp_series *series);
bool tp_cell_is_over_budget(const struct tp_cell *cell);
