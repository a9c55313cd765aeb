/* Limits what a worker could do if a client's file took it over. */
#pragma once

#include "common/error.h"

/* Sets resource limits, gives up new privileges and, where the kernel has Landlock, shuts out TCP
 * and all files but the drivers', the shader cache and the store. `config` are as in worker.h.
 * Only later threads inherit the rules, so this must come before GL starts. */
bool tp_confine(const cJSON *config, struct tp_error *error);
