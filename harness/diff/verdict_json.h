/* A verdict as the object that docs/diff.md describes. */
#pragma once

#include "harness/diff/verdict.h"

cJSON *tp_verdict_to_json(const struct tp_verdict *verdict);
/* The masks go into `arena`. */
struct tp_verdict tp_verdict_from_json(const cJSON *json, struct tp_arena *arena);
