#include "renderer/cost/compiler.h"

#include <stdio.h>
#include <string.h>

#include "common/file.h"
#include "renderer/cost/probe.h"

#define PROBE_VERSION "probe 1, "

enum {
    FIGURES_VERSION = 1 /* of what is cached, and of how it was read */
};

const char *tp_compilers_folder(void)
{
    const char *folder = getenv("TIDEPOOL_COMPILERS");
    return folder && *folder ? folder : "/opt/tidepool/compilers";
}

bool tp_compilers_find(struct tp_compilers *compilers, struct tp_error *error)
{
    char *path = tp_format("%s/version", compilers->folder);
    struct tp_buffer text = {0};
    bool read = tp_file_read(path, &text, error);
    bool found = read && tp_starts_with(tp_buffer_text(&text), PROBE_VERSION);
    if (found) {
        const char *mesa = text.data + strlen(PROBE_VERSION);
        snprintf(compilers->version, sizeof(compilers->version), "%.*s", (int)strcspn(mesa, "\n"),
                 mesa);
    } else {
        tp_error_set(error, TP_FAULT_NO_DEVICE,
                     "the compilers of phone GPUs %s %s; on the machine that renders, run `make "
                     "setup` or deploy/compilers/install, which the package has in "
                     "/usr/share/tidepool",
                     read ? "are another release's, in" : "are not installed in",
                     compilers->folder);
    }
    tp_buffer_finish(&text);
    free(path);
    return found;
}

static char *cache_path(const struct tp_compilers *compilers, const struct tp_phone *phone,
                        const struct tp_compile_job *job)
{
    struct tp_hasher hasher = tp_hasher_start("figures");
    TP_HASH(&hasher, (int){FIGURES_VERSION});
    for (const char *const *text =
             TP_NAMES(compilers->version, phone->id, job->vertex, job->fragment);
         *text; text++)
        tp_hasher_add_text(&hasher, *text);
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

static bool recall(const struct tp_compilers *compilers, const struct tp_phone *phone,
                   struct tp_compile_job *job)
{
    char *path = cache_path(compilers, phone, job);
    struct tp_buffer file = {0};
    struct tp_error ignored;
    struct entry entry = {0};
    if (tp_file_read(path, &file, &ignored) && file.size == sizeof(entry))
        memcpy(&entry, file.data, sizeof(entry));
    struct tp_digest digest = digest_of(&entry);
    job->figures = entry.figures;
    job->figures.reason[sizeof(job->figures.reason) - 1] = '\0';
    tp_buffer_finish(&file);
    free(path);
    return tp_digest_equal(&digest, &entry.digest);
}

static void remember(const struct tp_compilers *compilers, const struct tp_phone *phone,
                     const struct tp_compile_job *job)
{
    char *path = cache_path(compilers, phone, job);
    struct entry entry;
    memcpy(&entry.figures, &job->figures, sizeof(entry.figures));
    entry.digest = digest_of(&entry);
    struct tp_error ignored;
    tp_file_write(path, (struct tp_bytes){&entry, sizeof(entry)}, &ignored);
    free(path);
}

struct jobs {
    struct tp_compile_job **items;
    size_t count, room;
};

/* Compiles the jobs from `*done` on, until the probe ends. Each is cached as it comes, so a request
 * that meets its deadline leaves the next one less to do. */
static bool run_probe(const struct tp_compilers *compilers, const struct tp_phone *phone,
                      const struct jobs *jobs, size_t *done, struct tp_error *error)
{
    struct tp_buffer input = {0};
    for (size_t i = *done; i < jobs->count; i++) {
        tp_buffer_append(&input, jobs->items[i]->vertex, strlen(jobs->items[i]->vertex) + 1);
        tp_buffer_append(&input, jobs->items[i]->fragment, strlen(jobs->items[i]->fragment) + 1);
    }
    struct tp_probe probe;
    bool working = tp_probe_start(&probe, compilers->folder, phone, tp_buffer_bytes(&input), error);
    while (working && !probe.ended && *done < jobs->count) {
        struct tp_compile_job *job = jobs->items[(*done)++];
        working = tp_probe_read(&probe, error);
        if (!working) {
            tp_error_prefix(error, "%s, %s", job->name, phone->title);
            break;
        }
        tp_figures_parse(tp_buffer_bytes(&probe.record), &job->figures);
        if (compilers->cache)
            remember(compilers, phone, job);
    }
    tp_probe_finish(&probe);
    tp_buffer_finish(&input);
    return working;
}

bool tp_compile(const struct tp_compilers *compilers, const struct tp_phone *phone,
                struct tp_compile_job *jobs, size_t count, struct tp_error *error)
{
    struct jobs unknown = {0};
    for (size_t i = 0; i < count; i++) {
        if (!compilers->cache || !recall(compilers, phone, &jobs[i]))
            TP_PUSH(unknown, &jobs[i]);
    }
    bool compiled = true;
    /* Some compilers abort on a program that they can't fit, so the rest need another. */
    for (size_t done = 0; compiled && done < unknown.count;)
        compiled = run_probe(compilers, phone, &unknown, &done, error);
    free(unknown.items);
    return compiled;
}
