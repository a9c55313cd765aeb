/* A judgement as `ab` and `compare` show it. */
#pragma once

#include "harness/lab/columns.h"
#include "harness/lab/verdict.h"

/* Option rows for a member of type tp_thresholds, which starts at offset `at`. */
/* clang-format off */
#define TP_THRESHOLD_OPTIONS(at, usual_effect) \
    {"min-effect", "PERCENT", "The smallest change that matters (default " usual_effect ")", \
     TP_OPTION_NUMBER, (at) + offsetof(struct tp_thresholds, min_effect), 0, 1000}, \
    {"min-ms", "MS", "The same as a time, for tiny passes (default 0.05)", \
     TP_OPTION_NUMBER, (at) + offsetof(struct tp_thresholds, min_ms), 0, 1000}, \
    {"alpha", "P", "The accepted chance of a false alarm in the whole run (default 0.05)", \
     TP_OPTION_NUMBER, (at) + offsetof(struct tp_thresholds, alpha), 1e-9, 0.5}
/* clang-format on */

/* Adds "verdict", "frame" and "passes". A figure that does not exist is null. */
void tp_judgement_write(const struct tp_judgement *judgement, cJSON *json);
void tp_thresholds_write(const struct tp_thresholds *thresholds, cJSON *json);

/* Columns under a header, whose sides have the given names. */
struct tp_columns tp_verdict_table_start(const char *before, const char *after);
/* Adds a row for the frame under `title`, and for the passes: all, or those that are not `same`. */
void tp_verdict_table_add(struct tp_columns *columns, const char *title,
                          const struct tp_judgement *judgement, bool all_passes);
