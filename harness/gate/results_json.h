/* results.json: the one place that knows its members. docs/gate.md describes them. */
#pragma once

#include "harness/gate/results.h"

#define TP_RESULTS_FORMAT "tidepool-check"

cJSON *tp_results_to_json(const struct tp_results *results);
/* Takes any version up to today's, and refuses a path that leads out of its folder. Version 1
 * recorded no state of its goldens. Finish the results whether or not this succeeds. */
bool tp_results_parse(struct tp_results *results, struct tp_bytes text, struct tp_error *error);
