/* Which clips a model has. Only the daemon opens a model, so it is asked, once for each content.
 * Threads may share one. */
#pragma once

#include "harness/farm/client.h"

struct tp_clip_finder;

/* The farm must outlive it. */
struct tp_clip_finder *tp_clip_finder_create(struct tp_farm *farm);
void tp_clip_finder_destroy(struct tp_clip_finder *finder);

/* [{"name", "duration"}], which the caller deletes; or NULL. */
cJSON *tp_clips_find(struct tp_clip_finder *finder, const struct tp_revision *revision,
                     const char *path, struct tp_error *error);
