/* A stored run of `tidepool check`: a folder with results.json, the reports, and the pictures of
 * the frames that differ. It holds all that an approval needs. docs/gate.md describes the JSON. */
#pragma once

#include "harness/command.h"

#define TP_DEFAULT_GOLDEN "golden"
#define TP_DEFAULT_OUT "tidepool-results"

enum tp_status {
    TP_STATUS_SAME,
    TP_STATUS_TOLERATED,
    TP_STATUS_CHANGED,
    TP_STATUS_NEW,
    TP_STATUS_FLAKY,
    TP_STATUS_ERROR,
    TP_STATUS_COUNT,
};

extern const char *const tp_status_names[];

/* With no frames or orphans yet. */
cJSON *tp_results_create(const char *scenes, const char *golden);
/* Refuses a later version, and any path in it that leads out of its folder. */
cJSON *tp_results_parse(struct tp_bytes text, struct tp_error *error);
cJSON *tp_results_read(const char *folder, struct tp_error *error);

/* Removes an earlier run from `folder`, and nothing else, so that it cannot pass for this one. */
bool tp_results_clear(const char *folder, struct tp_error *error);
/* Where a frame's picture goes, relative to the folder. The caller frees it. */
char *tp_results_image_path(const char *id, const char *role);

/* Sorts the frames, adds the summary, writes results.json and the reports, prints what needs a
 * person's attention, and returns the exit code. */
enum tp_exit tp_results_publish(cJSON *results, const char *folder);
