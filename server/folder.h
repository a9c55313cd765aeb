/* The folders that the daemon keeps its files in. */
#pragma once

#include "common/error.h"

/* tidepool's folder in an XDG base directory: under `$variable`, or else under `in_home` in the
 * home folder. NULL if there is neither. The caller frees it. */
char *tp_user_folder(const char *variable, const char *in_home);
/* Makes a folder and those above it, and fails unless it can be written to. */
bool tp_folder_prepare(const char *folder, struct tp_error *error);
/* The same, and shuts every other user out of it. */
bool tp_folder_prepare_private(const char *folder, struct tp_error *error);
