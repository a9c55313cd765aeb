#include "harness/cost/gate.h"

#include "common/json.h"
#include "harness/cost/changes.h"
#include "harness/lab/columns.h"
#include "harness/progress.h"

/* A base that lacks the scene or can't draw it is no fault of the change. */
static bool compare_with_base(const struct tp_cost_gate *gate, size_t index, double threshold,
                              struct tp_cost_cell *cell, struct tp_error *error)
{
    const char *path = gate->plan->cell_scenes.items[index]->path;
    if (!tp_revision_has(gate->base->revision, path)) {
        TP_PUSH(cell->findings, (struct tp_finding){TP_FINDING_MOVED, tp_format("%s", path),
                                                    .text = tp_format("the scene is new")});
        return true;
    }
    struct tp_costing base = {0};
    struct tp_scene_file *scene = tp_farm_load_scene(gate->base, path, error);
    bool taken = scene && tp_cell_apply_values(cell->planned, scene, error);
    struct tp_cell asked = *cell->planned;
    if (taken && !gate->plan->sized)
        tp_cell_take_own_size(&asked, scene->json);
    taken = taken && tp_costing_take(&base, &gate->request, &asked, scene, error);
    bool is_bases_fault =
        !taken && error->fault != TP_FAULT_STORAGE && tp_exit_for(error) == TP_EXIT_USAGE;
    if (taken)
        tp_findings_add_changes(&cell->findings, &base.sheet, &cell->costing.sheet, threshold);
    else if (is_bases_fault)
        TP_PUSH(cell->findings, (struct tp_finding){TP_FINDING_MOVED, tp_format("%s", path), NULL,
                                                    tp_format("not compared, as the base fails"),
                                                    tp_format("%s", error->detail)});
    tp_costing_finish(&base);
    tp_scene_file_destroy(scene);
    return taken || is_bases_fault;
}

static bool judge(const struct tp_cost_gate *gate, size_t index, double threshold,
                  struct tp_cost_cell *cell, struct tp_error *error)
{
    if (!tp_costing_take_planned(&cell->costing, &gate->request, gate->plan, index, error) ||
        (gate->base && !compare_with_base(gate, index, threshold, cell, error)))
        return false;
    tp_findings_add_faults(&cell->findings, &cell->costing.sheet);
    tp_quotas_judge(&gate->quotas, gate->with_tier_budgets, cell->planned->conditions.tier,
                    &cell->costing.sheet, &cell->findings);
    tp_findings_sort(&cell->findings);
    return true;
}

static void warn_once(const struct tp_cost_cell *cell, struct tp_strings *shown)
{
    const cJSON *warnings = tp_json_member(cell->costing.reply, "warnings");
    const cJSON *warning = NULL;
    cJSON_ArrayForEach (warning, warnings) {
        size_t count = shown->count;
        if (cJSON_IsString(warning))
            tp_strings_add(shown, "%s", warning->valuestring);
        if (shown->count > count)
            tp_warn("%s", warning->valuestring);
    }
}

bool tp_cost_gate_run(const struct tp_cost_gate *gate, struct tp_cost_report *report,
                      struct tp_error *error)
{
    struct tp_strings warnings = {0};
    bool working = tp_quotas_check_used(&gate->quotas, &gate->request, gate->plan, error);
    size_t count = gate->plan->results.cells.count;
    for (size_t i = 0; working && i < count; i++) {
        struct tp_cell *planned = &gate->plan->results.cells.items[i];
        TP_PUSH(report->cells,
                (struct tp_cost_cell){planned, tp_printable(tp_cell_subject(planned))});
        struct tp_cost_cell *cell = &report->cells.items[i];
        tp_progress_show(i, count, cell->title);
        if (!planned->error && !judge(gate, i, report->threshold, cell, error)) {
            tp_cell_fail(planned, error);
            working = error->fault != TP_FAULT_UNAVAILABLE && error->fault != TP_FAULT_UNAUTHORIZED;
        }
        warn_once(cell, &warnings);
    }
    tp_progress_clear();
    tp_strings_finish(&warnings);
    return working;
}
