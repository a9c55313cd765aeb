/* Tells an editor where things are in a frame: the record's `camera`, `picks` and `selection`. */
#pragma once

#include "renderer/passes/frame.h"
#include "renderer/scene/query.h"

void tp_scout(struct tp_frame *frame, const struct tp_query *query, cJSON *record);
