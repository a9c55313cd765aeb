/* A run's results as a terminal shows them: what needs attention, then what to do next. */
#pragma once

#include <cjson/cJSON.h>

void tp_summary_print(const cJSON *results);
