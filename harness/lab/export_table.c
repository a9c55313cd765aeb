#include <math.h>

#include "harness/lab/budget.h"
#include "harness/lab/columns.h"
#include "harness/lab/export.h"

static void add_times(struct tp_columns *columns, const struct tp_cell *cell,
                      const struct tp_series *series)
{
    tp_columns_add_number(columns, series->ms.count ? tp_median(&series->ms) : nan(""), 2);
    tp_columns_add_number(columns, series->ms.count ? tp_quantile(&series->ms, 0.95) : nan(""), 2);
    tp_columns_add_number(columns, tp_cell_budget(cell, series), 2);
}

static void add_costliest_pass(struct tp_columns *columns, const struct tp_cell *cell)
{
    const char *name = NULL;
    double most_ms = -1;
    TP_EACH (pass, cell->timings.passes) {
        double ms = tp_median(&pass->ms);
        if (ms > most_ms) {
            name = pass->name;
            most_ms = ms;
        }
    }
    if (name)
        tp_columns_add(columns, "%s %.2f", name, most_ms);
    else
        tp_columns_add(columns, "%s", cell->error ? "failed" : "-");
}

static void add_cell(struct tp_columns *columns, const struct tp_cell *cell)
{
    char *name = tp_cell_scene_name(cell);
    char *values = tp_cell_values(cell);
    tp_columns_add_row(columns, TP_NAMES(name, cell->conditions.tier, cell->conditions.device.id));
    tp_columns_add(columns, "%dx%d", cell->width, cell->height);
    tp_columns_add(columns, "%s", values);
    add_times(columns, cell, &cell->timings.frame);
    add_costliest_pass(columns, cell);
    free(values);
    free(name);
}

static void add_pass(struct tp_columns *columns, const struct tp_cell *cell,
                     const struct tp_series *pass)
{
    tp_columns_add(columns, "  %s", pass->name);
    tp_columns_add_row(columns, TP_NAMES("", "", "", ""));
    add_times(columns, cell, pass);
    tp_columns_add(columns, "%s", pass->cached ? "(cached)" : "");
}

static void print_line(char *line, FILE *stream)
{
    fprintf(stream, "%s\n", tp_printable(line));
    free(line);
}

static void print_overrun(const struct tp_cell *cell, const char *title,
                          const struct tp_series *series, FILE *stream)
{
    if (tp_is_over_budget(cell, series)) {
        print_line(tp_format("over budget: %s: %s takes %.2f ms, and may take %g", title,
                             series->name, tp_median(&series->ms), tp_cell_budget(cell, series)),
                   stream);
    }
}

static void print_problems(const struct tp_cell *cell, FILE *stream)
{
    char *title = tp_cell_title(cell);
    if (cell->error)
        print_line(tp_format("failed: %s: %s", title, cell->error), stream);
    TP_EACH (excess, cell->budgets.excesses)
        print_line(tp_format("over budget: %s: %s", title, *excess), stream);
    print_overrun(cell, title, &cell->timings.frame, stream);
    TP_EACH (pass, cell->timings.passes)
        print_overrun(cell, title, pass, stream);
    free(title);
}

void tp_export_table(const struct tp_sweep_results *results, bool with_passes, FILE *stream)
{
    bool varied = false;
    TP_EACH (cell, results->cells)
        varied = varied || cJSON_GetArraySize(cell->values);
    struct tp_columns columns = {"lllrlrrrl"};
    tp_columns_add_row(&columns, TP_NAMES("scene", "tier", "device", "size", varied ? "values" : "",
                                          "median ms", "p95 ms", "budget", "costliest pass"));
    TP_EACH (cell, results->cells) {
        add_cell(&columns, cell);
        for (size_t i = 0; with_passes && i < cell->timings.passes.count; i++)
            add_pass(&columns, cell, &cell->timings.passes.items[i]);
    }
    tp_columns_flush(&columns, stream);
    TP_EACH (cell, results->cells)
        print_problems(cell, stream);
}
