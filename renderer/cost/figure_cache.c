#include "renderer/cost/figure_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"

enum {
    FIGURES_VERSION = 1, /* of what is cached, and of how it was read */
    MOST_ENTRIES = 8192, /* of a disk block each */
};

static char *cache_path(const struct tp_compilers *compilers, const struct tp_phone *phone,
                        const struct tp_compile_job *job)
{
    struct tp_hasher hasher = tp_hasher_start("figures");
    TP_HASH(&hasher, (int){FIGURES_VERSION});
    const char *const texts[] = {compilers->version, phone->id, job->vertex, job->fragment};
    for (size_t i = 0; i < TP_COUNT(texts); i++)
        tp_hasher_add_text(&hasher, texts[i]);
    struct tp_digest key = tp_hasher_end(&hasher);
    return tp_format("%s/%s", compilers->cache, tp_digest_format(&key).hex);
}

/* An entry is the figures and then their digest, so a damaged one is only a miss. */
struct entry {
    struct tp_figures figures;
    struct tp_digest digest;
};

static struct tp_digest digest_of(const struct entry *entry)
{
    return tp_digest_of((struct tp_bytes){&entry->figures, sizeof(entry->figures)});
}

bool tp_figure_cache_recall(const struct tp_compilers *compilers, const struct tp_phone *phone,
                            struct tp_compile_job *job)
{
    char *path = cache_path(compilers, phone, job);
    struct tp_buffer file = {0};
    struct tp_error ignored;
    struct entry entry = {0};
    if (tp_file_read(path, &file, &ignored) && file.size == sizeof(entry))
        memcpy(&entry, file.data, sizeof(entry));
    struct tp_digest digest = digest_of(&entry);
    entry.figures.reason[sizeof(entry.figures.reason) - 1] = '\0';
    job->figures[tp_phone_index(phone)] = entry.figures;
    utimensat(AT_FDCWD, path, NULL, 0);
    tp_buffer_finish(&file);
    free(path);
    return tp_digest_equal(&digest, &entry.digest);
}

void tp_figure_cache_add(const struct tp_compilers *compilers, const struct tp_phone *phone,
                         const struct tp_compile_job *job)
{
    char *path = cache_path(compilers, phone, job);
    struct entry entry;
    memcpy(&entry.figures, &job->figures[tp_phone_index(phone)], sizeof(entry.figures));
    entry.digest = digest_of(&entry);
    struct tp_error ignored;
    tp_file_write(path, (struct tp_bytes){&entry, sizeof(entry)}, &ignored);
    free(path);
}

struct file {
    struct tp_digest name;
    time_t used;
};

static int oldest_first(const void *a, const void *b)
{
    return TP_ORDER(((const struct file *)a)->used, ((const struct file *)b)->used);
}

void tp_figure_cache_trim(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    TP_ARRAY(struct file) files = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct tp_digest name;
        struct stat status;
        if (tp_digest_parse(entry->d_name, &name) &&
            fstatat(dirfd(listing), entry->d_name, &status, 0) == 0)
            TP_PUSH(files, (struct file){name, status.st_mtime});
    }
    if (files.count >= MOST_ENTRIES) {
        TP_SORT(files, oldest_first);
        for (size_t i = 0; i < files.count - MOST_ENTRIES + MOST_ENTRIES / 10; i++)
            unlinkat(dirfd(listing), tp_digest_format(&files.items[i].name).hex, 0);
    }
    free(files.items);
    closedir(listing);
}
