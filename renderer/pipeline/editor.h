/* Tells an editor where things are in a frame: the record's `camera`, `picks` and `selection`. */
#pragma once

#include "renderer/pipeline/viewport.h"

struct tp_picks;

/* Adds a pass that finds what lies under each of `points`, which are x, y, x, y... The frame owns
 * the result. */
struct tp_picks *tp_picks_add(struct tp_frame *frame, const struct tp_numbers *points);
/* Once the graph has run. */
cJSON *tp_picks_to_json(const struct tp_picks *picks);

/* Where `pointers` has commas, a list. */
cJSON *tp_selection_to_json(const struct tp_frame *frame, const char *pointers);
cJSON *tp_camera_to_json(const struct tp_view *view);

void tp_json_add_vector(cJSON *json, const char *key, vec3s vector);
