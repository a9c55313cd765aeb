/* A run's results as a terminal shows them: what needs attention, then what to do next. */
#pragma once

#include "harness/gate/results.h"

void tp_summary_print(const struct tp_results *results);
