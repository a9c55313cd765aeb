#include "harness/outputs.h"

#include <ctype.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    HEAD_BYTES = 4096
};

const struct tp_output_kind tp_picture_output = {"a PNG or JPEG picture",
                                                 TP_NAMES("\x89PNG", "\xff\xd8\xff")};

/* A file, however its path is spelled. The time tells it from a later one that reuses its inode. */
struct identity {
    dev_t device;
    ino_t inode;
    struct timespec modified;
};

static void *inputs; /* a search tree */
static pthread_mutex_t inputs_lock = PTHREAD_MUTEX_INITIALIZER;

static int by_identity(const void *a, const void *b)
{
    const struct identity *first = a;
    const struct identity *second = b;
    int order = TP_ORDER(first->inode, second->inode);
    order = order ? order : TP_ORDER(first->device, second->device);
    order = order ? order : TP_ORDER(first->modified.tv_sec, second->modified.tv_sec);
    return order ? order : TP_ORDER(first->modified.tv_nsec, second->modified.tv_nsec);
}

static bool is_input(const struct stat *file)
{
    struct identity wanted = {file->st_dev, file->st_ino, file->st_mtim};
    pthread_mutex_lock(&inputs_lock);
    bool found = tfind(&wanted, &inputs, by_identity);
    pthread_mutex_unlock(&inputs_lock);
    return found;
}

void tp_outputs_add_input(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    struct identity *input = TP_NEW(struct identity);
    *input = (struct identity){file.st_dev, file.st_ino, file.st_mtim};
    pthread_mutex_lock(&inputs_lock);
    struct identity **kept = tsearch(input, &inputs, by_identity);
    if (!kept || *kept != input)
        free(input);
    pthread_mutex_unlock(&inputs_lock);
}

void tp_outputs_track_inputs(void)
{
    tp_file_observe_reads(tp_outputs_add_input);
}

static bool begins_with(const char *text, const char *beginning)
{
    for (; *beginning; beginning++) {
        if (isspace((unsigned char)*beginning))
            continue;
        text += strspn(text, " \t\r\n");
        if (*text++ != *beginning)
            return false;
    }
    return true;
}

static bool is_of_kind(const char *head, const struct tp_output_kind *kind)
{
    bool begins = !kind->beginnings;
    for (size_t i = 0; !begins && kind->beginnings[i]; i++)
        begins = begins_with(head, kind->beginnings[i]);
    return begins && (!kind->mark || strstr(head, kind->mark));
}

bool tp_output_check(const char *path, const struct tp_output_kind *kind, struct tp_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return TP_REJECT(error, "will not overwrite %s: it is a folder", path);
    if (is_input(&status))
        return TP_REJECT(error, "will not overwrite %s: this command reads it", path);
    if (!S_ISREG(status.st_mode) || !status.st_size)
        return true;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return TP_REJECT(error, "will not overwrite %s, which cannot be read: %m", path);
    char head[HEAD_BYTES + 1] = "";
    size_t size = fread(head, 1, HEAD_BYTES, file);
    fclose(file);
    return is_of_kind(tp_skip_bom((struct tp_bytes){head, size}).data, kind) ||
           TP_REJECT(error, "will not overwrite %s: it is not %s", path, kind->name);
}

/* One spelling for a path, of which only the start need exist. */
static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    const char *name = tp_path_name(path);
    if (real || strcmp(path, ".") == 0)
        return real ? real : tp_format(".");
    char *folder = name == path ? tp_format(".") : tp_format("%.*s", (int)(name - path - 1), path);
    char *real_folder = folder[0] ? resolve(folder) : tp_format("/");
    char *joined = tp_format("%s/%s", real_folder, name);
    real = tp_path_normalize(joined);
    free(joined);
    free(real_folder);
    free(folder);
    return real;
}

static bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool tp_outputs_check(const struct tp_output *outputs, size_t count, struct tp_error *error)
{
    struct tp_strings taken = {0};
    bool allowed = true;
    for (const struct tp_output *output = outputs; allowed && output < outputs + count; output++) {
        if (!output->path || is_stream(output->path))
            continue;
        size_t before = taken.count;
        char *real = resolve(output->path);
        tp_strings_add(&taken, "%s", real);
        free(real);
        allowed = taken.count > before
                      ? tp_output_check(output->path, output->kind, error)
                      : TP_REJECT(error, "two outputs cannot both go to %s", output->path);
    }
    tp_strings_finish(&taken);
    return allowed;
}

bool tp_output_write(const char *path, const struct tp_output_kind *kind, struct tp_bytes contents,
                     struct tp_error *error)
{
    return tp_output_check(path, kind, error) && tp_file_write(path, contents, error);
}
