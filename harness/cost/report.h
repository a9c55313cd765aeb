/* The outcome of `tidepool cost`, and the forms that it is written in. */
#pragma once

#include <stdio.h>

#include "harness/command.h"
#include "harness/cost/request.h"

#define TP_MODEL_NOTE                                                                           \
    "Work is a model, and not a time: each program's cost, as Mesa's compiler gives it, times " \
    "its vertices and fragments."
#define TP_LOOP_NOTE "A + marks a loop, which the compiler counts once."

struct tp_cost_cell {
    struct tp_cell *planned; /* which has the error, if it failed */
    char *title;
    struct tp_costing costing;
    struct tp_findings findings;
};

struct tp_cost_report {
    TP_ARRAY(struct tp_cost_cell) cells;
    const char *base; /* as it was named, or NULL */
    double threshold;
    bool only_programs; /* nothing was counted */
};

enum tp_exit tp_cost_cell_exit(const struct tp_cost_cell *cell);
enum tp_exit tp_cost_report_exit(const struct tp_cost_report *report);
void tp_cost_report_finish(struct tp_cost_report *report);

cJSON *tp_cost_report_to_json(const struct tp_cost_report *report);
/* Lists up to `rows` of each kind of thing. */
void tp_cost_report_print(const struct tp_cost_report *report, size_t rows, FILE *stream);
void tp_cost_report_markdown(const struct tp_cost_report *report, struct tp_buffer *out);
void tp_cost_report_junit(const struct tp_cost_report *report, struct tp_buffer *xml);

/* NULL for those that are not wanted. */
struct tp_cost_paths {
    const char *html;
    const char *markdown;
    const char *junit;
};

bool tp_cost_paths_check(const struct tp_cost_paths *paths, struct tp_error *error);
bool tp_cost_report_write(const struct tp_cost_report *report, const struct tp_cost_paths *paths,
                          struct tp_error *error);

/* By work on the sheet's first GPU, or with none, by fragments. The caller frees the list. */
const struct tp_cost_row **tp_dearest_rows(const struct tp_cost_sheet *sheet,
                                           const struct tp_cost_rows *rows);
/* "4.1M", with a + where it has loops. */
struct tp_amount tp_work_text(const struct tp_cost_row *row, const struct tp_phone *phone);
