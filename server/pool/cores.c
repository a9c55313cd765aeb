#include "server/pool/cores.h"

#include <glob.h>
#include <sched.h>
#include <string.h>

#include "common/file.h"
#include "common/text.h"

struct threads {
    pid_t *items;
    size_t count, room;
};

static struct threads find_rasterizer(pid_t worker)
{
    struct threads threads = {0};
    char *pattern = tp_format("/proc/%d/task/*/comm", worker);
    glob_t paths = {0};
    glob(pattern, 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct tp_buffer name = {0};
        struct tp_error ignored;
        tp_file_read(paths.gl_pathv[i], &name, &ignored);
        if (tp_starts_with(tp_buffer_text(&name), "llvmpipe-"))
            TP_PUSH(threads, (pid_t)strtol(paths.gl_pathv[i] + strcspn(pattern, "*"), NULL, 10));
        tp_buffer_finish(&name);
    }
    globfree(&paths);
    free(pattern);
    return threads;
}

void tp_spread_rasterizer(pid_t worker, bool spread)
{
    struct threads threads = find_rasterizer(worker);
    cpu_set_t allowed;
    bool matched = sched_getaffinity(worker, sizeof(allowed), &allowed) == 0 &&
                   threads.count == (size_t)CPU_COUNT(&allowed);
    for (size_t core = 0, next = 0; matched && next < threads.count; core++) {
        if (!CPU_ISSET(core, &allowed))
            continue;
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(core, &own);
        sched_setaffinity(threads.items[next++], sizeof(own), spread ? &own : &allowed);
    }
    free(threads.items);
}
