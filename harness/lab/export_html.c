/* The data behind harness/lab/page/. Its figures are worked out here, so that the page shows the
 * same ones as the gate. */
#include "common/json.h"
#include "harness/lab/budget.h"
#include "harness/lab/export.h"
#include "harness/lab/results_file.h"
#include "harness/page.h"

extern const struct tp_embedded_file tp_sweep_page[];

enum {
    DECIMALS = 4,
    MAX_PLOTTED_FRAMES = 200
};

static cJSON *summarize(const struct tp_cell *cell, const struct tp_series *series, bool in_full)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", series->name);
    tp_json_add_rounded(json, "median", tp_median(&series->ms), DECIMALS);
    tp_json_add_rounded(json, "low", tp_quantile(&series->ms, 0.25), DECIMALS);
    tp_json_add_rounded(json, "high", tp_quantile(&series->ms, 0.75), DECIMALS);
    if (in_full) {
        tp_json_add_rounded(json, "min", tp_quantile(&series->ms, 0), DECIMALS);
        tp_json_add_rounded(json, "p95", tp_quantile(&series->ms, 0.95), DECIMALS);
        cJSON_AddNumberToObject(json, "budget", tp_cell_budget(cell, series));
        cJSON_AddBoolToObject(json, "over", tp_is_over_budget(cell, series));
        cJSON_AddBoolToObject(json, "cached", series->cached);
        cJSON_AddNumberToObject(json, "draws", series->draws);
        cJSON_AddNumberToObject(json, "triangles", series->triangles);
    }
    return json;
}

static void add_details(const struct tp_cell *cell, cJSON *json)
{
    tp_frame_facts_write(&cell->frame, json);
    cJSON_AddNumberToObject(json, "rounds", (double)cell->rounds.count);
    cJSON_AddBoolToObject(json, "over", tp_cell_is_over_budget(cell));
    tp_cell_excesses_write(cell, json);
    cJSON_AddNumberToObject(json, "load", tp_cell_load(cell));
    cJSON_AddNumberToObject(json, "temperature", tp_cell_temperature(cell));
    if (cell->rounds.count) {
        const struct tp_round *last = &cell->rounds.items[cell->rounds.count - 1];
        cJSON_AddItemToObject(json, "host", tp_host_state_to_json(&last->host));
    }
    cJSON_AddNumberToObject(json, "frames", (double)cell->timings.frame.ms.count);
    struct tp_samples plotted = tp_batch_medians(&cell->timings.frame.ms, MAX_PLOTTED_FRAMES);
    cJSON_AddItemToObject(json, "samples",
                          cJSON_CreateDoubleArray(plotted.items, (int)plotted.count));
    free(plotted.items);
}

static cJSON *describe_cell(const struct tp_cell *cell, bool in_full)
{
    cJSON *json = cJSON_CreateObject();
    tp_cell_identity_write(cell, json);
    char *name = tp_cell_scene_name(cell);
    tp_json_add_text(json, "name", name);
    free(name);
    if (cell->error)
        tp_json_add_text(json, "error", cell->error);
    if (in_full)
        add_details(cell, json);
    if (tp_cell_is_measured(cell))
        cJSON_AddItemToObject(json, "frame", summarize(cell, &cell->timings.frame, in_full));
    cJSON *passes = cJSON_AddArrayToObject(json, "passes");
    TP_EACH (pass, cell->timings.passes)
        cJSON_AddItemToArray(passes, summarize(cell, pass, in_full));
    return json;
}

bool tp_export_html(const struct tp_sweep_history *history, const char *path,
                    struct tp_error *error)
{
    cJSON *runs = cJSON_CreateArray();
    TP_EACH (results, *history) {
        cJSON *run = cJSON_CreateObject();
        tp_sweep_header_write(results, run);
        cJSON *cells = cJSON_AddArrayToObject(run, "cells");
        bool is_latest = results == &history->items[history->count - 1];
        TP_EACH (cell, results->cells)
            cJSON_AddItemToArray(cells, describe_cell(cell, is_latest));
        cJSON_AddItemToArray(runs, run);
    }
    bool written = tp_page_write(path, tp_sweep_page, "sweep.html", runs, error);
    cJSON_Delete(runs);
    return written;
}
