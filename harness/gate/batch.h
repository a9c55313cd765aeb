/* Changes to a folder that land together. Files are written to a hidden folder first and only
 * renamed at the end, so that bad input or a full disk changes nothing, and a kill leaves every
 * file whole. One batch at a time holds a folder. */
#pragma once

#include "common/file.h"

struct tp_file_batch {
    char *folder;
    char *staging;
    int lock;
    bool dry_run;
    struct tp_strings targets; /* the staged file for each is named by its index */
    struct tp_strings removals;
};

/* A folder that is not there is made only by the first write. A dry run changes nothing at all.
 * Finish the batch whether or not this succeeds. */
bool tp_file_batch_open(struct tp_file_batch *batch, const char *folder, bool dry_run,
                        struct tp_error *error);
/* `path` is relative to the folder. */
bool tp_file_batch_write(struct tp_file_batch *batch, const char *path, struct tp_bytes contents,
                         struct tp_error *error);
void tp_file_batch_remove(struct tp_file_batch *batch, const char *path);
bool tp_file_batch_commit(struct tp_file_batch *batch, struct tp_error *error);
void tp_file_batch_finish(struct tp_file_batch *batch);
