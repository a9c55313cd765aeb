/* The one rule for what commands write: never replace a file that this command reads, or one of
 * another kind than it writes. An empty file, a pipe or a device has nothing to lose. */
#pragma once

#include "common/file.h"

/* How the first bytes of a file show its kind. */
struct tp_output_kind {
    const char *name; /* as in "it is not a PNG or JPEG picture" */
    /* It begins with one of these, white space and a byte order mark aside. NULL for anything. */
    const char *const *beginnings;
    const char *mark; /* and holds this near its start, unless that is NULL */
};

extern const struct tp_output_kind tp_picture_output;

struct tp_output {
    const char *path; /* NULL if it was not asked for */
    const struct tp_output_kind *kind;
};

/* From now on, each file that tp_file_read() reads is an input. main() calls this. */
void tp_outputs_track_inputs(void);
/* Makes an input of a file that is read later, by other means, or only by some frames. */
void tp_outputs_add_input(const char *path);

/* Applies the rule before the work starts, and refuses two outputs with one path. A command that
 * updates a file of its own checks it before it reads it, and writes it with tp_file_write(). */
bool tp_outputs_check(const struct tp_output *outputs, size_t count, struct tp_error *error);
bool tp_output_check(const char *path, const struct tp_output_kind *kind, struct tp_error *error);
/* Applies the rule, since the work may have read more files, and writes atomically. */
bool tp_output_write(const char *path, const struct tp_output_kind *kind, struct tp_bytes contents,
                     struct tp_error *error);
