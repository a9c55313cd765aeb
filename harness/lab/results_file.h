/* The stored form of a sweep's results, which docs/lab.md describes. */
#pragma once

#include "harness/lab/results.h"
#include "harness/outputs.h"

extern const struct tp_output_kind tp_sweep_output;

/* These fill empty results, which stay empty on failure. */
bool tp_sweep_results_parse(struct tp_bytes text, struct tp_sweep_results *results,
                            struct tp_error *error);
bool tp_sweep_results_read(const char *path, struct tp_sweep_results *results,
                           struct tp_error *error);
bool tp_sweep_results_write(const char *path, const struct tp_sweep_results *results,
                            struct tp_error *error);

/* Parts of that form, which reports repeat. */
cJSON *tp_sweep_settings_to_json(const struct tp_sweep_settings *settings);
/* The members that describe the run as a whole. */
void tp_sweep_header_write(const struct tp_sweep_results *results, cJSON *json);
/* The members that say what a cell drew, and where. */
void tp_cell_identity_write(const struct tp_cell *cell, cJSON *json);
/* All of a cell but its samples. */
cJSON *tp_cell_describe(const struct tp_cell *cell);
/* Adds "excesses", if the cell was counted. */
void tp_cell_excesses_write(const struct tp_cell *cell, cJSON *json);
