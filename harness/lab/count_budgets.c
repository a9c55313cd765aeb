#include "harness/lab/count_budgets.h"

#include "harness/cost/request.h"
#include "harness/progress.h"

/* A dry run lists a cell's passes. Where the scene advances, others may come later. */
static bool check_passes(const struct tp_sweep *sweep, struct tp_error *error)
{
    const struct tp_sweep_results *planned = &sweep->plan->results;
    const struct tp_cost_request dry = {sweep->client, "none", .dry = true};
    struct tp_sweep_results listed = {0};
    bool known = planned->settings.step == 0;
    bool used = !sweep->budgets->rules.count;
    for (size_t i = 0; known && !used && i < planned->cells.count; i++) {
        const struct tp_cell *cell = &planned->cells.items[i];
        struct tp_costing names = {0};
        known = !cell->error && tp_costing_take_planned(&names, &dry, sweep->plan, i, error);
        struct tp_cell outline = {.conditions = tp_conditions_planned(cell->conditions.tier, "")};
        TP_EACH (pass, names.sheet.passes)
            TP_PUSH(outline.timings.passes, (struct tp_series){tp_format("%s", pass->name)});
        TP_PUSH(listed.cells, outline);
        tp_costing_finish(&names);
        used = tp_budgets_check_used(sweep->budgets, &listed, error);
    }
    tp_sweep_results_finish(&listed);
    return used || !known;
}

static void count_cell(const struct tp_sweep *sweep, const struct tp_cost_request *request,
                       size_t index)
{
    struct tp_cell *cell = &sweep->plan->results.cells.items[index];
    struct tp_costing costing = {0};
    struct tp_findings findings = {0};
    struct tp_error error;
    if (tp_costing_take_planned(&costing, request, sweep->plan, index, &error))
        tp_quotas_judge(&sweep->budgets->counts, false, cell->conditions.tier, &costing.sheet,
                        &findings);
    else
        tp_cell_fail(cell, &error);
    /* A program with no figures is within no budget. */
    tp_findings_add_faults(&findings, &costing.sheet);
    tp_findings_sort(&findings);
    TP_EACH (finding, findings) {
        if (tp_finding_fails(finding))
            TP_PUSH(cell->budgets.excesses, tp_finding_line(finding));
    }
    cell->budgets.counted = true;
    tp_findings_finish(&findings);
    tp_costing_finish(&costing);
}

bool tp_sweep_check_counts(const struct tp_sweep *sweep, struct tp_error *error)
{
    const struct tp_quotas *quotas = &sweep->budgets->counts;
    struct tp_sweep_results *results = &sweep->plan->results;
    char *gpus = tp_quotas_gpus(quotas);
    const struct tp_cost_request request = {sweep->client, gpus ? gpus : "none",
                                            .cold = results->settings.cold};
    bool used =
        check_passes(sweep, error) && tp_quotas_check_used(quotas, &request, sweep->plan, error);
    for (size_t i = 0; used && i < results->cells.count; i++) {
        struct tp_cell *cell = &results->cells.items[i];
        /* A resumed cell has those of the budgets that it was run with. */
        tp_strings_finish(&cell->budgets.excesses);
        cell->budgets.counted = false;
        if (quotas->count && !cell->error) {
            tp_progress_show(i, results->cells.count, "counting");
            count_cell(sweep, &request, i);
        }
    }
    free(gpus);
    return used;
}
