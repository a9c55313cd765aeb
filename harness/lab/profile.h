/* One profile from the farm, and whether it can be set beside another. */
#pragma once

#include "harness/farm/client.h"
#include "harness/lab/timings.h"

enum {
    TP_MAX_RESTARTS = 3 /* of a measurement that a fleet keeps moving between machines */
};

/* Returns the reply, and fills empty `timings` with a frame or more. They stay empty on failure. */
cJSON *tp_profile_take(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                       struct tp_timings *timings, struct tp_error *error);
/* Whether two replies, or cells, come from the same machine, device and driver. */
bool tp_same_origin(const cJSON *first, const cJSON *second);
/* Copies those of the named members that `from` has. */
void tp_copy_members(const cJSON *from, const char *const *keys, cJSON *to);
