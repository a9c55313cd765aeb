#include "harness/farm/watcher.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/text.h"

enum {
    QUIET_MS = 40,
    LONGEST_SAVE_MS = 1000,
    EVENTS = IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ONLYDIR,
};

struct watch {
    int folder; /* inotify's watch descriptor */
    char *name; /* of an entry in it, or "" for all */
};

struct tp_watcher {
    int descriptor;
    TP_ARRAY(struct watch) watches;
};

struct tp_watcher *tp_watcher_create(struct tp_error *error)
{
    int descriptor = inotify_init1(IN_CLOEXEC);
    if (descriptor < 0) {
        tp_error_set(error, TP_FAULT_INTERNAL, "cannot watch files: %s", strerror(errno));
        return NULL;
    }
    struct tp_watcher *watcher = TP_NEW(struct tp_watcher);
    watcher->descriptor = descriptor;
    return watcher;
}

void tp_watcher_destroy(struct tp_watcher *watcher)
{
    if (!watcher)
        return;
    TP_EACH (watch, watcher->watches)
        free(watch->name);
    free(watcher->watches.items);
    close(watcher->descriptor);
    free(watcher);
}

static bool is_watched(const struct tp_watcher *watcher, int folder, const char *name)
{
    TP_EACH (watch, watcher->watches) {
        if (watch->folder == folder && (!watch->name[0] || strcmp(watch->name, name) == 0))
            return true;
    }
    return false;
}

static bool add_entry(struct tp_watcher *watcher, const char *folder, const char *name)
{
    int descriptor = inotify_add_watch(watcher->descriptor, folder, EVENTS);
    if (descriptor < 0 || is_watched(watcher, descriptor, name))
        return false;
    TP_PUSH(watcher->watches, (struct watch){descriptor, tp_format("%s", name)});
    return true;
}

/* Each step of the path is watched, since any folder on it may yet be made, or be replaced. */
static bool add_steps(struct tp_watcher *watcher, const char *path)
{
    char *steps = tp_format("%s", path);
    struct tp_buffer folder = {0};
    tp_buffer_printf(&folder, "%s", path[0] == '/' ? "/" : "./");
    bool added = false;
    char *rest = NULL;
    for (char *name = strtok_r(steps, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        added |= add_entry(watcher, tp_buffer_text(&folder), name);
        tp_buffer_printf(&folder, "%s/", name);
    }
    added |= add_entry(watcher, tp_buffer_text(&folder), "");
    tp_buffer_finish(&folder);
    free(steps);
    return added;
}

static bool add_subfolders(struct tp_watcher *watcher, const char *path)
{
    char *root = tp_format("%s", path);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_LOGICAL, NULL);
    bool added = false;
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_D)
            added |= add_entry(watcher, entry->fts_path, "");
    }
    if (walk)
        fts_close(walk);
    free(root);
    return added;
}

bool tp_watcher_add(struct tp_watcher *watcher, const char *path)
{
    bool added = add_steps(watcher, path);
    /* An editor saves a symbolic link's target in the target's folder. */
    char *target = realpath(path, NULL);
    added |= target && add_steps(watcher, target);
    free(target);
    added |= add_subfolders(watcher, path);
    return added;
}

/* Waits for an event about something that is watched. */
static bool await_event(const struct tp_watcher *watcher, int timeout_ms)
{
    double deadline_ms = tp_clock_ms() + timeout_ms;
    struct pollfd source = {.fd = watcher->descriptor, .events = POLLIN};
    bool changed = false;
    while (!changed && timeout_ms > 0 && poll(&source, 1, timeout_ms) > 0) {
        _Alignas(struct inotify_event) char events[sizeof(struct inotify_event) + NAME_MAX + 1];
        ssize_t size = read(watcher->descriptor, events, sizeof(events));
        for (ssize_t offset = 0; offset < size;) {
            const struct inotify_event *event = (const void *)(events + offset);
            changed |= (event->mask & IN_Q_OVERFLOW) ||
                       is_watched(watcher, event->wd, event->len ? event->name : "");
            offset += (ssize_t)(sizeof(*event) + event->len);
        }
        timeout_ms = (int)(deadline_ms - tp_clock_ms());
    }
    return changed;
}

bool tp_watcher_wait(struct tp_watcher *watcher, int timeout_ms)
{
    if (!await_event(watcher, timeout_ms))
        return false;
    double deadline_ms = tp_clock_ms() + LONGEST_SAVE_MS;
    while (tp_clock_ms() < deadline_ms && await_event(watcher, QUIET_MS))
        continue;
    return true;
}
