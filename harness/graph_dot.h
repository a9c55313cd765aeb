/* A frame's graph for Graphviz. */
#pragma once

#include <cjson/cJSON.h>

#include "harness/outputs.h"

extern const struct tp_output_kind tp_dot_output;

/* Writes the `graph` of a render's record. */
bool tp_graph_write_dot(const char *path, const cJSON *graph, struct tp_error *error);
