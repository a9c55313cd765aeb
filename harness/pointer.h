/* Edits of a scene by JSON Pointer, for sweeps and variants. */
#pragma once

#include "common/error.h"

/* Sets what an RFC 6901 pointer names to a copy of `value`. Objects on the way are made if the
 * scene leaves them to their defaults; the items of a list must be there. In place of an
 * index, a name or a pattern stands for all the items that it fits, among their children too. */
bool tp_pointer_set(cJSON *root, const char *pointer, const cJSON *value, struct tp_error *error);
