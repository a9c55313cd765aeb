/* Asks a farm what the cells of a plan cost. */
#pragma once

#include "harness/cost/quota.h"
#include "harness/farm/client.h"
#include "harness/lab/plan.h"

/* What all the cells share. */
struct tp_cost_request {
    struct tp_client *client;
    const char *gpus; /* NULL for each tier's own */
    const char *camera;
    const double *time; /* NULL for each scene's own */
    bool cold;
    bool dry; /* the sheet has no counts */
};

/* Zero is empty. */
struct tp_costing {
    cJSON *reply;
    struct tp_cost_sheet sheet;
};

bool tp_costing_take(struct tp_costing *costing, const struct tp_cost_request *request,
                     const struct tp_cell *cell, struct tp_scene_file *scene,
                     struct tp_error *error);
/* The same for a cell of the plan that has not failed. */
bool tp_costing_take_planned(struct tp_costing *costing, const struct tp_cost_request *request,
                             const struct tp_sweep_plan *plan, size_t index,
                             struct tp_error *error);
void tp_costing_finish(struct tp_costing *costing);

/* Rejects a rule that no cell is subject to, since it could never fail. It draws nothing. A cell
 * that can't be loaded might have been, and will fail by itself. */
bool tp_quotas_check_used(const struct tp_quotas *quotas, const struct tp_cost_request *request,
                          const struct tp_sweep_plan *plan, struct tp_error *error);
