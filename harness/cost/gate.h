/* Costs each cell of a plan, and judges it against its budgets and its base. */
#pragma once

#include "harness/cost/report.h"

struct tp_cost_gate {
    struct tp_sweep_plan *plan;
    struct tp_cost_request request;
    struct tp_quotas quotas;
    bool with_tier_budgets;
    const struct tp_farm *base; /* or NULL */
};

/* A cell that fails has its own error. This fails only if no other cell could do better. */
bool tp_cost_gate_run(const struct tp_cost_gate *gate, struct tp_cost_report *report,
                      struct tp_error *error);
