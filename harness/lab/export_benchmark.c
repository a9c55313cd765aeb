/* github-action-benchmark's `customSmallerIsBetter` format. */
#include "common/json.h"
#include "harness/lab/export.h"

/* The action alerts on ratios alone, and those of shorter passes are mostly noise. */
static const double shortest_pass_ms = 0.05;

static void add_entry(cJSON *entries, const struct tp_cell *cell, const struct tp_series *series)
{
    char *title = tp_cell_title(cell);
    char *name =
        tp_format("%s: %s%s", title, series == &cell->timings.frame ? "" : "pass ", series->name);
    char *range = tp_format("\u00b1 %.4f",
                            (tp_quantile(&series->ms, 0.75) - tp_quantile(&series->ms, 0.25)) / 2);
    char *extra = tp_format("median of %zu frames\n%s\n%s", series->ms.count,
                            cell->conditions.device.renderer, cell->conditions.device.version);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "unit", "ms");
    tp_json_add_rounded(entry, "value", tp_median(&series->ms), 4);
    cJSON_AddStringToObject(entry, "range", range);
    cJSON_AddStringToObject(entry, "extra", extra);
    cJSON_AddItemToArray(entries, entry);
    free(extra);
    free(range);
    free(name);
    free(title);
}

cJSON *tp_export_benchmark(const struct tp_sweep_results *results)
{
    cJSON *entries = cJSON_CreateArray();
    TP_EACH (cell, results->cells) {
        if (!tp_cell_is_measured(cell))
            continue;
        add_entry(entries, cell, &cell->timings.frame);
        TP_EACH (pass, cell->timings.passes) {
            if (tp_median(&pass->ms) >= shortest_pass_ms)
                add_entry(entries, cell, pass);
        }
    }
    return entries;
}
