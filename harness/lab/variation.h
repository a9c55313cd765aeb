/* A scene field, given by JSON Pointer, and the values that a sweep gives it. */
#pragma once

#include "common/error.h"

/* Adds "POINTER=VALUE,VALUE..." to `variations`, an object of lists keyed by pointer. A value is
 * JSON, or else a string that needs no quotes. */
bool tp_variation_add(cJSON *variations, const char *text, struct tp_error *error);
