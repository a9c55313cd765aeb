/* The results of a sweep, and their stored form. docs/lab.md describes the format. */
#pragma once

#include "common/buffer.h"
#include "harness/lab/timings.h"

enum {
    TP_SWEEP_VERSION = 1,
    TP_MAX_CELLS = 10000,
    TP_MAX_CELL_FRAMES = 100000,
};

/* One combination of scene, tier, device, size and field values. */
struct tp_cell {
    /* Everything but the samples: scene, tier, device, width, height, values, and what the daemon
     * said of them. A cell that failed has "error" and no samples. */
    cJSON *facts;
    struct tp_timings timings;
};

/* Zero is empty. */
struct tp_sweep_results {
    cJSON *facts; /* label, started, complete, settings */
    TP_ARRAY(struct tp_cell) cells;
};

/* These fill empty results, which stay empty on failure. */
bool tp_sweep_results_parse(struct tp_bytes text, struct tp_sweep_results *results,
                            struct tp_error *error);
bool tp_sweep_results_read(const char *path, struct tp_sweep_results *results,
                           struct tp_error *error);
bool tp_sweep_results_write(const char *path, const struct tp_sweep_results *results,
                            struct tp_error *error);
void tp_sweep_results_finish(struct tp_sweep_results *results);

void tp_cell_finish(struct tp_cell *cell);
/* Leaves it as if it had not been measured. */
void tp_cell_forget_samples(struct tp_cell *cell);
bool tp_cell_is_measured(const struct tp_cell *cell);
/* A member of the cell's device: "id", "renderer" or "version". */
const char *tp_cell_device(const struct tp_cell *cell, const char *key);
/* The field values, as "/water/0/foam=false /seed=2". The caller frees it. */
char *tp_cell_values(const struct tp_cell *cell);
/* What was drawn, wherever that was: "pond high 1280x720 /seed=2". The caller frees it. */
char *tp_cell_subject(const struct tp_cell *cell);
/* The subject, then "on DEVICE". The caller frees it. */
char *tp_cell_title(const struct tp_cell *cell);
/* The 1-minute load average, and the hottest sensor, at their highest while the cell was
 * measured. NAN where the machine does not tell. */
double tp_cell_load(const struct tp_cell *cell);
double tp_cell_temperature(const struct tp_cell *cell);
/* The hottest sensor in a reply's "host", or NAN. */
double tp_host_temperature(const cJSON *host);
