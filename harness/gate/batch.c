#include "harness/gate/batch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static void clear_staging(const struct tp_file_batch *batch)
{
    nftw(batch->staging, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static bool lock_folder(struct tp_file_batch *batch, struct tp_error *error)
{
    if (!tp_file_prepare(batch->staging, error))
        return false;
    batch->lock = open(batch->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (batch->lock < 0 || flock(batch->lock, LOCK_EX) != 0)
        return TP_FAIL(error, TP_FAULT_STORAGE, "cannot lock %s: %m", batch->folder);
    /* Whatever is there was left by a process that was killed. */
    clear_staging(batch);
    return true;
}

bool tp_file_batch_open(struct tp_file_batch *batch, const char *folder, bool dry_run,
                        struct tp_error *error)
{
    *batch = (struct tp_file_batch){.folder = tp_format("%s", folder),
                                    .staging = tp_format("%s/.staging", folder),
                                    .lock = -1,
                                    .dry_run = dry_run};
    return dry_run || access(folder, F_OK) != 0 || lock_folder(batch, error);
}

static char *staged_path(const struct tp_file_batch *batch, size_t index)
{
    return tp_format("%s/%zu", batch->staging, index);
}

bool tp_file_batch_write(struct tp_file_batch *batch, const char *path, struct tp_bytes contents,
                         struct tp_error *error)
{
    if (batch->dry_run)
        return true;
    if (batch->lock < 0 && !lock_folder(batch, error))
        return false;
    char *staged = staged_path(batch, batch->targets.count);
    TP_PUSH(batch->targets, tp_format("%s/%s", batch->folder, path));
    bool written = tp_file_write(staged, contents, error);
    free(staged);
    return written;
}

void tp_file_batch_remove(struct tp_file_batch *batch, const char *path)
{
    if (!batch->dry_run)
        TP_PUSH(batch->removals, tp_format("%s/%s", batch->folder, path));
}

static bool make_room(const char *target, struct tp_error *error)
{
    return (access(target, F_OK) != 0 || tp_file_exists(target) ||
            TP_FAIL(error, TP_FAULT_STORAGE, "cannot write %s: it is not a file", target)) &&
           tp_file_prepare(target, error);
}

/* Also removes the folders that this leaves empty, so `path` is cut short. */
static bool remove_file(const struct tp_file_batch *batch, char *path, struct tp_error *error)
{
    if (unlink(path) != 0 && errno != ENOENT)
        return TP_FAIL(error, TP_FAULT_STORAGE, "cannot remove %s: %m", path);
    do
        *strrchr(path, '/') = '\0';
    while (strlen(path) > strlen(batch->folder) && rmdir(path) == 0);
    return true;
}

bool tp_file_batch_commit(struct tp_file_batch *batch, struct tp_error *error)
{
    bool done = true;
    TP_EACH (target, batch->targets)
        done = done && make_room(*target, error);
    for (size_t i = 0; done && i < batch->targets.count; i++) {
        char *staged = staged_path(batch, i);
        done = rename(staged, batch->targets.items[i]) == 0 ||
               TP_FAIL(error, TP_FAULT_STORAGE, "cannot write %s: %m", batch->targets.items[i]);
        free(staged);
    }
    TP_EACH (path, batch->removals)
        done = done && remove_file(batch, *path, error);
    return done;
}

void tp_file_batch_finish(struct tp_file_batch *batch)
{
    if (batch->lock >= 0) {
        clear_staging(batch);
        close(batch->lock);
    }
    tp_strings_finish(&batch->targets);
    tp_strings_finish(&batch->removals);
    free(batch->staging);
    free(batch->folder);
}
