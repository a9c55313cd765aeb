/* The files of one git commit, with those of its submodules and of Git LFS. Paths lead from the top
 * of the repository. Threads may share one. */
#pragma once

#include "common/text.h"

struct tp_commit;
struct tp_commit_file;

/* `id` is a commit of the repository at `root`. */
struct tp_commit *tp_commit_open(const char *root, const char *id, struct tp_error *error);
void tp_commit_close(struct tp_commit *commit);

/* `path` with the commit's symbolic links followed. One that leaves the repository becomes
 * absolute. The caller frees it. */
char *tp_commit_resolve(const struct tp_commit *commit, const char *path);

/* These take resolved paths. */

/* NULL if there is none. With `any_case`, the one file that differs only in case will do too. */
const struct tp_commit_file *tp_commit_find(const struct tp_commit *commit, const char *path,
                                            bool any_case);
/* Adds each file below `folder`, hidden ones too, as a path that leads from it. */
void tp_commit_list(const struct tp_commit *commit, const char *folder, struct tp_strings *paths);

const char *tp_commit_file_path(const struct tp_commit_file *file);
/* Fills an empty buffer. Where the commit holds an LFS pointer, it gives the file behind it. */
bool tp_commit_file_read(const struct tp_commit_file *file, struct tp_buffer *contents,
                         struct tp_error *error);
/* Needs no LFS object. */
bool tp_commit_file_equals(const struct tp_commit_file *file, struct tp_bytes contents);
