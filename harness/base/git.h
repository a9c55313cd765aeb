/* Runs git. Only commands that read are ever given, so the working tree and the index stay as they
 * are. */
#pragma once

#include "common/text.h"

/* Runs a command in `folder`, and fills an empty buffer with what it prints. An error has git's own
 * words. */
bool tp_git_run(const char *folder, const char *const *arguments, struct tp_buffer *output,
                struct tp_error *error);
/* The same for a command that prints one line. The caller frees it. */
char *tp_git_line(const char *folder, const char *const *arguments, struct tp_error *error);

/* One process that reads any number of a repository's objects. Threads may share one. */
struct tp_git_objects;

struct tp_git_objects *tp_git_objects_open(const char *folder, struct tp_error *error);
void tp_git_objects_close(struct tp_git_objects *objects);
/* Fills an empty buffer, which stays empty on failure. */
bool tp_git_objects_read(struct tp_git_objects *objects, const char *id, struct tp_buffer *contents,
                         struct tp_error *error);
