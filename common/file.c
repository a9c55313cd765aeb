#include "common/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"

enum {
    READ_CHUNK = 1 << 16
};

static void (*read_observer)(const char *path);

void tp_file_observe_reads(void (*observer)(const char *path))
{
    read_observer = observer;
}

bool tp_file_read(const char *path, struct tp_buffer *contents, struct tp_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return TP_REJECT(error, "cannot read %s: %m", path);
    if (read_observer)
        read_observer(path);
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && status.st_size > READ_CHUNK &&
        status.st_size <= TP_MAX_FILE_BYTES) {
        contents->data =
            tp_reserve(contents->data, &contents->room, (size_t)status.st_size + READ_CHUNK + 1, 1);
        tp_prefer_large_pages(contents->data, (size_t)status.st_size);
    }
    while (!feof(file) && !ferror(file) && contents->size <= TP_MAX_FILE_BYTES) {
        size_t start = contents->size;
        size_t got = fread(tp_buffer_extend(contents, READ_CHUNK), 1, READ_CHUNK, file);
        tp_buffer_truncate(contents, start + got);
    }
    bool done = true;
    if (ferror(file))
        done = TP_REJECT(error, "cannot read %s: %m", path);
    else if (contents->size > TP_MAX_FILE_BYTES)
        done = TP_FAIL(error, TP_FAULT_TOO_LARGE, "%s is over the limit of %d MiB", path,
                       TP_MAX_FILE_BYTES >> 20);
    fclose(file);
    if (!done)
        tp_buffer_finish(contents);
    return done;
}

bool tp_file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static glob_t match_in_any_case(const char *path)
{
    struct tp_buffer pattern = {0};
    for (const uint8_t *at = (const uint8_t *)path; *at; at++) {
        if (isalpha(*at))
            tp_buffer_printf(&pattern, "[%c%c]", tolower(*at), toupper(*at));
        else
            tp_buffer_printf(&pattern, "%s%c", strchr("\\*?[", *at) ? "\\" : "", *at);
    }
    glob_t found = {0};
    glob(tp_buffer_text(&pattern), 0, NULL, &found);
    tp_buffer_finish(&pattern);
    return found;
}

size_t tp_file_count_in_any_case(const char *path)
{
    glob_t found = match_in_any_case(path);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

char *tp_file_find_in_any_case(const char *path)
{
    if (tp_file_exists(path))
        return tp_format("%s", path);
    glob_t found = match_in_any_case(path);
    char *real = tp_format("%s", found.gl_pathc == 1 ? found.gl_pathv[0] : path);
    globfree(&found);
    return real;
}

bool tp_write_all(int descriptor, struct tp_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(descriptor, (const char *)bytes.data + done, bytes.size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool cannot_write(const char *path, struct tp_error *error)
{
    return TP_FAIL(error, TP_FAULT_STORAGE, "cannot write %s: %m", path);
}

static bool make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return false;
    }
    return true;
}

bool tp_file_prepare(const char *path, struct tp_error *error)
{
    char *folder = tp_path_beside(path, ".");
    bool ready = (make_parents(folder) && access(folder, W_OK) == 0) || cannot_write(path, error);
    free(folder);
    return ready;
}

bool tp_draft_open(struct tp_draft *draft, const char *path, struct tp_error *error)
{
    /* mkstemp would ignore the umask, which a golden in a shared checkout needs. */
    static atomic_uint serial;
    char *name = tp_format(".draft-%d-%.0f-%u", getpid(), tp_clock_ms(), serial++);
    char *hidden_path = tp_path_beside(path, name);
    free(name);
    int descriptor = -1;
    if (make_parents(hidden_path))
        descriptor = open(hidden_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        cannot_write(path, error);
        free(hidden_path);
        return false;
    }
    *draft = (struct tp_draft){tp_format("%s", path), hidden_path, descriptor};
    return true;
}

bool tp_draft_append(struct tp_draft *draft, struct tp_bytes bytes, struct tp_error *error)
{
    return tp_write_all(draft->descriptor, bytes) || cannot_write(draft->path, error);
}

bool tp_draft_commit(struct tp_draft *draft, struct tp_error *error)
{
    return (fsync(draft->descriptor) == 0 && rename(draft->hidden_path, draft->path) == 0) ||
           cannot_write(draft->path, error);
}

void tp_draft_finish(struct tp_draft *draft)
{
    if (!draft->hidden_path)
        return;
    close(draft->descriptor);
    unlink(draft->hidden_path);
    free(draft->hidden_path);
    free(draft->path);
    *draft = (struct tp_draft){0};
}

bool tp_file_write(const char *path, struct tp_bytes contents, struct tp_error *error)
{
    /* A rename would replace a pipe or a device, such as /dev/null, with a file. */
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        if (descriptor < 0)
            return cannot_write(path, error);
        bool written = tp_write_all(descriptor, contents) || cannot_write(path, error);
        close(descriptor);
        return written;
    }
    char *behind_links = realpath(path, NULL);
    struct tp_draft draft = {0};
    bool written = tp_draft_open(&draft, behind_links ? behind_links : path, error) &&
                   tp_draft_append(&draft, contents, error) && tp_draft_commit(&draft, error);
    tp_draft_finish(&draft);
    free(behind_links);
    return written;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool tp_folder_list(const char *folder, const char *const *extensions, struct tp_strings *paths,
                    struct tp_error *error)
{
    char *root = tp_format("%s/.", folder);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL, by_name);
    bool listed = walk || TP_REJECT(error, "cannot list %s: %m", folder);
    for (FTSENT *entry = NULL; listed && (entry = fts_read(walk));) {
        bool is_root = entry->fts_level == FTS_ROOTLEVEL;
        if (!is_root && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_errno) {
            listed = TP_REJECT(error, "cannot list %s: %s", is_root ? folder : entry->fts_path,
                               strerror(entry->fts_errno));
        } else if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
                   tp_name_index(extensions, tp_path_extension(entry->fts_name)) >= 0) {
            TP_PUSH(*paths, tp_format("%s", entry->fts_path + strlen(root) + 1));
        }
    }
    if (walk)
        fts_close(walk);
    free(root);
    return listed;
}
