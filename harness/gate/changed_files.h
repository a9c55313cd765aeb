/* Which files differ between the working tree and a revision, and which files may name one that
 * does. It knows no format: a file can lead to a side file only by holding its name, and side files
 * are of the kinds in harness/farm/file_kinds.h. Threads may share
 * one. */
#pragma once

#include "harness/base/revision.h"

struct tp_changed_files;

/* No side file is looked for in `passed_over`, which must outlive it. */
struct tp_changed_files *tp_changed_files_create(const struct tp_revision *revision,
                                                 const char *const *passed_over);
void tp_changed_files_destroy(struct tp_changed_files *changes);

bool tp_file_has_changed(struct tp_changed_files *changes, const char *path);
/* False only if every side file that the text or the file could lead to, in any number of steps, is
 * as it was. */
bool tp_text_may_reach_change(struct tp_changed_files *changes, struct tp_bytes text);
bool tp_file_may_reach_change(struct tp_changed_files *changes, const char *path);
