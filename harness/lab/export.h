/* A sweep's results in the forms that people and other tools read. */
#pragma once

#include <stdio.h>

#include "harness/lab/results.h"

/* Sweeps in order of time. Only the HTML report shows more than the last. */
struct tp_sweep_history {
    struct tp_sweep_results *items;
    size_t count, room;
};

/* Where each form goes, or NULL. */
struct tp_export_paths {
    const char *csv;
    const char *trace;
    const char *benchmark;
    const char *html;
};

/* Option rows for a member of type tp_export_paths, which starts at offset `at`. */
/* clang-format off */
#define TP_EXPORT_OPTION(form, at, help) \
    {#form, "FILE", help, TP_OPTION_TEXT, (at) + offsetof(struct tp_export_paths, form)}
#define TP_EXPORT_OPTIONS(at) \
    TP_EXPORT_OPTION(html, at, "Write a self-contained report"), \
    TP_EXPORT_OPTION(csv, at, "Write a row for each pass of each cell"), \
    TP_EXPORT_OPTION(trace, at, "Write a trace for Perfetto"), \
    TP_EXPORT_OPTION(benchmark, at, "Write JSON for github-action-benchmark")
/* clang-format on */

/* Applies the rule for outputs to each form, and to `results`, which is written beside them. */
bool tp_export_check(const struct tp_export_paths *paths, const char *results,
                     struct tp_error *error);
bool tp_export(const struct tp_sweep_history *history, const struct tp_export_paths *paths,
               struct tp_error *error);

/* A row for each cell, then the failures and broken budgets. */
void tp_export_table(const struct tp_sweep_results *results, bool with_passes, FILE *stream);
void tp_export_csv(const struct tp_sweep_results *results, struct tp_buffer *text);
cJSON *tp_export_trace(const struct tp_sweep_results *results);
cJSON *tp_export_benchmark(const struct tp_sweep_results *results);
bool tp_export_html(const struct tp_sweep_history *history, const char *path,
                    struct tp_error *error);
