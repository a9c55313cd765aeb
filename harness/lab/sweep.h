/* Measures a plan's cells, and keeps the results on disk as it goes. */
#pragma once

#include "harness/farm/client.h"
#include "harness/lab/budget.h"
#include "harness/lab/plan.h"

struct tp_sweep {
    struct tp_client *client;
    struct tp_sweep_plan *plan;
    const struct tp_budgets *budgets;
    const char *out;
    double cooldown; /* seconds to rest between profiles */
    double cool_to;  /* degrees Celsius to wait for before each profile, or 0 */
};

/* A cell that fails is marked, and the rest go on. Fails only if the farm has gone or the results
 * cannot be saved. */
bool tp_sweep_run(const struct tp_sweep *sweep, struct tp_error *error);

/* The time as "2031-04-05T06:07:08Z". The caller frees it. */
char *tp_timestamp_create(void);
