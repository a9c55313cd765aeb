/* tidepoold: starts the daemon's parts, waits to be told to stop, and stops them in reverse. */
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/version.h"
#include "server/folder.h"
#include "server/http/http.h"
#include "server/http/listener.h"
#include "server/log.h"
#include "server/pool/pool.h"
#include "server/pool/process.h"
#include "server/worker/worker.h"

enum {
    EXIT_USAGE = 2,
    EXIT_CANNOT_START = 3,
};

/* Returns a descriptor that a request to stop makes readable. Must precede any thread. */
static int take_over_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    /* A blocked signal is delivered even under nohup. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    return signalfd(-1, &stops, SFD_CLOEXEC);
}

/* The usual soft limit is below what the connections and their files can need. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static void wait_for_stop(int signals, bool watch_stdin)
{
    struct pollfd events[] = {{.fd = signals, .events = POLLIN},
                              {.fd = watch_stdin ? STDIN_FILENO : -1, .events = POLLIN}};
    char discarded[256];
    do {
        TEMP_FAILURE_RETRY(poll(events, TP_COUNT(events), -1));
    } while (!events[0].revents && read(STDIN_FILENO, discarded, sizeof(discarded)) > 0);
}

static char *name_machine(const struct tp_settings *settings, int port)
{
    if (settings->name)
        return tp_format("%s", settings->name);
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof(host) - 1);
    /* A private daemon's port is chance, and would make each run look like another machine's. */
    return settings->is_private ? tp_format("%s", host) : tp_format("%s:%d", host, port);
}

static struct tp_store *open_store(const struct tp_settings *settings, struct tp_error *error)
{
    size_t capacity = (size_t)settings->store_mib << 20;
    if (settings->data || (settings->is_private && !settings->resumable))
        return tp_store_create(settings->data, capacity, error);
    char *folder = tp_user_folder("XDG_DATA_HOME", ".local/share");
    struct tp_store *store = folder ? tp_store_create(folder, capacity, error) : NULL;
    if (!folder || (!store && error->fault == TP_FAULT_STORAGE)) {
        /* As in a container whose user has no home. Clients upload again whatever is missing. */
        tp_log_event("temporary-store", TP_NAMES("detail", folder ? error->detail : "no HOME"));
        store = tp_store_create(NULL, capacity, error);
    }
    free(folder);
    return store;
}

static bool serve(const struct tp_settings *settings, const char *token, struct tp_error *error)
{
    int signals = take_over_signals();
    raise_descriptor_limit();
    tp_ask_for_large_pages();
    if (settings->is_private && !token)
        tp_process_fork_first();
    struct tp_listener listener;
    bool loopback_only = !token && !settings->no_token;
    bool has_own_port = tp_listener_open(&listener, settings->listen, loopback_only, error);
    if (!has_own_port &&
        !(settings->resumable && tp_listener_open(&listener, "127.0.0.1:0", loopback_only, error)))
        return false;

    char *machine = name_machine(settings, listener.port);
    struct tp_service service = {
        .settings = settings,
        .machine = machine,
        .token = token,
        .has_chance_port = !has_own_port,
        .store = open_store(settings, error),
        .metrics = tp_metrics_create(),
    };
    if (service.store)
        service.pool = tp_pool_create(settings, service.store, service.metrics, error);
    struct tp_http *http = service.pool ? tp_http_create(&service, listener.socket, error) : NULL;
    bool started = http != NULL;
    if (started) {
        printf("listening on http://%s:%d\n", listener.host, listener.port);
        fflush(stdout);
        wait_for_stop(signals, settings->is_private);
        tp_pool_drain(service.pool, settings->is_private ? 0 : settings->grace);
    }
    tp_http_destroy(http);
    tp_pool_destroy(service.pool);
    tp_store_destroy(service.store);
    tp_metrics_destroy(service.metrics);
    free(machine);
    return started;
}

static bool run(const struct tp_settings *settings, struct tp_error *error)
{
    if (settings->help) {
        tp_settings_print_help();
        return true;
    }
    if (settings->version) {
        puts("tidepoold " TP_VERSION);
        return true;
    }
    char *token = settings->token_file ? tp_token_read(settings->token_file, error) : NULL;
    bool served = (token || !settings->token_file) && serve(settings, token, error);
    free(token);
    return served;
}

int main(int count, char **words)
{
    if (count == 2 && strcmp(words[1], TP_WORKER_FLAG) == 0)
        return tp_worker_main();
    struct tp_settings settings;
    struct tp_error error;
    bool succeeded = tp_settings_parse(&settings, count, words, &error) && run(&settings, &error);
    tp_settings_finish(&settings);
    if (succeeded)
        return EXIT_SUCCESS;
    fprintf(stderr, "tidepoold: %s\n", error.detail);
    return error.fault == TP_FAULT_INPUT ? EXIT_USAGE : EXIT_CANNOT_START;
}
