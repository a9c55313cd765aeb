#include "server/settings.h"

#include <stddef.h>
#include <sys/param.h>

#include "common/parallel.h"

#define AT(member) offsetof(struct tp_settings, member)
static const struct tp_option options[] = {
    {"listen", "HOST:PORT", "Where to listen (127.0.0.1:8470); port 0 picks a free one",
     TP_OPTION_TEXT, AT(listen)},
    {"data", "DIR", "Where to keep uploaded files (~/.local/share/tidepool)", TP_OPTION_TEXT,
     AT(data)},
    {"name", "NAME", "What replies call this machine (its host name and port)", TP_OPTION_TEXT,
     AT(name)},
    {"device", "ID", "Serve only these devices; the first is the default", TP_OPTION_LIST,
     AT(devices)},
    {"timeout", "SECONDS", "How long a worker may spend on one request (60)", TP_OPTION_NUMBER,
     AT(timeout), 0.01, 86400},
    {"grace", "SECONDS", "How long a stop waits for the frames in hand (5)", TP_OPTION_NUMBER,
     AT(grace), 0, 86400},
    {"queue", "N", "How many requests may wait for one device (64)", TP_OPTION_INTEGER,
     AT(queue_length), 1, 256},
    {"workers", "N", "Worker processes for each software device (half the cores, from 2 to 8)",
     TP_OPTION_INTEGER, AT(workers), 1, 64},
    {"worker-memory", "MIB", "The memory that one worker may allocate (6144)", TP_OPTION_INTEGER,
     AT(worker_mib), 256, 1 << 20},
    {"cache-size", "MIB", "The size of all of a worker's caches together (480)", TP_OPTION_INTEGER,
     AT(cache_mib), 1, 1 << 20},
    {"store-size", "MIB", "The size past which stored files are evicted (4096)", TP_OPTION_INTEGER,
     AT(store_mib), 1, 1 << 24},
    {"token-file", "FILE", "Ask clients for the bearer token in this file", TP_OPTION_TEXT,
     AT(token_file)},
    {"no-token", "", "Serve an address other than loopback without a token", TP_OPTION_FLAG,
     AT(no_token)},
    {"allow-host", "NAME", "A host name under which clients reach this daemon", TP_OPTION_LIST,
     AT(allowed_hosts)},
    {"driver-path", "PATH", "Let workers use a driver's files in an unusual place", TP_OPTION_LIST,
     AT(driver_paths)},
    {"quiet-checks", "", "Log a health check only if it finds a fault", TP_OPTION_FLAG,
     AT(quiet_checks)},
    {"private", "", "Use a temporary store, log no requests, and stop when stdin closes",
     TP_OPTION_FLAG, AT(is_private)},
    {"resumable", "", "With --private: keep the store, and take any port if --listen's is in use",
     TP_OPTION_FLAG, AT(resumable)},
    {"version", "", "Print the version", TP_OPTION_FLAG, AT(version)},
    {"help", "", "Print this help", TP_OPTION_FLAG, AT(help), .letter = 'h'},
    {0},
};

bool tp_settings_parse(struct tp_settings *settings, int count, char **words,
                       struct tp_error *error)
{
    *settings = (struct tp_settings){
        .listen = "127.0.0.1:8470",
        .timeout = 60,
        .grace = 5,
        .queue_length = 64,
        /* Nearly half of a small frame is work for one core, which leaves the rasteriser idle. */
        .workers = MIN(MAX(tp_core_count() / 2, 2), 8),
        .store_mib = 4096,
        .worker_mib = 6144,
        .cache_mib = 480,
    };
    struct tp_strings operands = {0};
    struct tp_command_line line = {.count = count, .words = words, .options = options};
    bool parsed = tp_options_parse(&line, settings, &operands, error);
    if (parsed && operands.count)
        parsed = TP_REJECT(error, "\"%s\" is not an option; see --help", operands.items[0]);
    tp_strings_finish(&operands);
    return parsed;
}

void tp_settings_finish(struct tp_settings *settings)
{
    tp_strings_finish(&settings->allowed_hosts);
    tp_strings_finish(&settings->devices);
    tp_strings_finish(&settings->driver_paths);
}

void tp_settings_print_help(void)
{
    puts("Usage: tidepoold [OPTION]...\n\nRenders tidepool scenes over HTTP.\n\nOptions:");
    tp_options_print(options, 0, stdout);
}
