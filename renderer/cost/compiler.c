#include "renderer/cost/compiler.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/file.h"
#include "renderer/cost/figure_cache.h"

#define PROBE_VERSION "probe 1, "

enum {
    DEADLINE_SECONDS = 45, /* for one program: less than a worker's, so that the error names it */
    POLL_MS = 1000,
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
        if (!tp_starts_with(mesa, compilers->version))
            tp_compilers_finish(compilers);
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

void tp_compilers_finish(struct tp_compilers *compilers)
{
    for (size_t i = 0; i < TP_PHONE_COUNT; i++)
        tp_probe_finish(&compilers->probes[i]);
}

/* One phone's way through the jobs. */
struct lane {
    struct tp_compilers *compilers;
    const struct tp_phone *phone;
    struct tp_probe *probe;
    struct tp_compile_job *job; /* in hand, until it is `end` */
    struct tp_compile_job *end;
    double deadline_ms;
};

/* Passes over what is cached, and asks about the next job. */
static bool go_on(struct lane *lane, struct tp_error *error)
{
    const struct tp_compilers *compilers = lane->compilers;
    while (lane->job < lane->end && compilers->cache &&
           tp_figure_cache_recall(compilers, lane->phone, lane->job))
        lane->job++;
    lane->deadline_ms = tp_clock_ms() + DEADLINE_SECONDS * 1000;
    return lane->job == lane->end || tp_probe_ask(lane->probe, compilers->folder, lane->phone,
                                                  lane->job->vertex, lane->job->fragment, error);
}

/* Each job is cached as it comes, so a request that meets its deadline leaves the next less to do.
 */
static bool attend(struct lane *lane, bool has_news, struct tp_error *error)
{
    enum tp_probe_news news = has_news ? tp_probe_listen(lane->probe, error) : TP_PROBE_BUSY;
    if (news == TP_PROBE_BUSY)
        return tp_clock_ms() < lane->deadline_ms ||
               TP_FAIL(error, TP_FAULT_DEADLINE, "the compiler took over %d s, and was killed",
                       DEADLINE_SECONDS);
    if (news == TP_PROBE_ANSWERED) {
        tp_figures_parse(tp_buffer_bytes(&lane->probe->record),
                         &lane->job->figures[tp_phone_index(lane->phone)]);
        if (lane->compilers->cache)
            tp_figure_cache_add(lane->compilers, lane->phone, lane->job);
        lane->job++;
    }
    return news != TP_PROBE_FAILED && go_on(lane, error);
}

static bool run_lanes(struct lane *lanes, size_t count, struct tp_error *error)
{
    for (;;) {
        struct pollfd events[TP_PHONE_COUNT];
        bool busy = false;
        for (size_t i = 0; i < count; i++) {
            bool waits = lanes[i].job < lanes[i].end;
            events[i] = (struct pollfd){waits ? lanes[i].probe->socket : -1, POLLIN};
            busy |= waits;
        }
        if (!busy)
            return true;
        TEMP_FAILURE_RETRY(poll(events, count, POLL_MS));
        for (size_t i = 0; i < count; i++) {
            if (events[i].fd >= 0 && !attend(&lanes[i], events[i].revents, error)) {
                tp_error_prefix(error, "%s, %s", lanes[i].job->name, lanes[i].phone->title);
                return false;
            }
        }
    }
}

bool tp_compile(struct tp_compilers *compilers, const struct tp_phone_list *phones,
                struct tp_compile_job *jobs, size_t count, struct tp_error *error)
{
    struct lane lanes[TP_PHONE_COUNT];
    bool compiled = true;
    bool adds = false;
    for (size_t i = 0; compiled && i < phones->count; i++) {
        const struct tp_phone *phone = phones->items[i];
        lanes[i] = (struct lane){compilers, phone, &compilers->probes[tp_phone_index(phone)], jobs,
                                 jobs + count};
        compiled = go_on(&lanes[i], error);
        adds |= lanes[i].job < lanes[i].end;
    }
    if (adds && compilers->cache)
        tp_figure_cache_trim(compilers->cache);
    compiled = compiled && run_lanes(lanes, phones->count, error);
    /* Or an answer that is under way would be taken for the next program's. */
    if (!compiled)
        tp_compilers_finish(compilers);
    return compiled;
}
