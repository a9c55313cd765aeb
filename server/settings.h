/* The daemon's command line. The table in settings.c explains each option. */
#pragma once

#include "common/options.h"

struct tp_settings {
    const char *listen;
    const char *data;
    const char *name;
    const char *token_file;
    struct tp_strings allowed_hosts;
    struct tp_strings devices;
    struct tp_strings driver_paths;
    double timeout; /* seconds */
    double grace;   /* seconds */
    int queue_length;
    int workers;
    int store_mib;
    int worker_mib;
    int cache_mib;
    bool no_token;
    bool quiet_checks;
    bool is_private;
    bool resumable;
    bool help;
    bool version;
};

bool tp_settings_parse(struct tp_settings *settings, int count, char **words,
                       struct tp_error *error);
void tp_settings_finish(struct tp_settings *settings);
void tp_settings_print_help(void);
