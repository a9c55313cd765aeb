/* A scene field, given by JSON Pointer, and the values that a sweep gives it. */
#pragma once

#include "common/error.h"

/* Adds "POINTER=VALUE,VALUE..." to `variations`, an object of lists keyed by pointer. A value is
 * JSON, or else a string that needs no quotes. */
bool tp_variation_add(cJSON *variations, const char *text, struct tp_error *error);

/* Sets what an RFC 6901 pointer names to a copy of `value`. Objects on the way are made if the
 * scene leaves them to their defaults; the items of a list must be there. */
bool tp_pointer_set(cJSON *root, const char *pointer, const cJSON *value, struct tp_error *error);
