/* Tells when files are saved. It watches their folders, so it also sees an editor that saves by
 * rename, and a file that does not exist yet. */
#pragma once

#include "common/error.h"

struct tp_watcher;

struct tp_watcher *tp_watcher_create(struct tp_error *error);
void tp_watcher_destroy(struct tp_watcher *watcher);

/* Adds a file, or a folder with all below it but hidden folders. Returns whether any of that is
 * new: a change from before this call was not seen. */
bool tp_watcher_add(struct tp_watcher *watcher, const char *path);

/* Waits for a change, then until things are quiet, since a save is often several steps. Returns
 * false after `timeout_ms` with no change, or on a signal. */
bool tp_watcher_wait(struct tp_watcher *watcher, int timeout_ms);
