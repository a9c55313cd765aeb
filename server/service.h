/* The parts of a running daemon, as a route's handler finds them. */
#pragma once

#include "server/settings.h"

struct tp_service {
    const struct tp_settings *settings;
    const char *machine;  /* the name that replies carry */
    const char *token;    /* NULL if none is asked for */
    bool has_chance_port; /* the next start will listen elsewhere */
    struct tp_store *store;
    struct tp_pool *pool;
    struct tp_metrics *metrics;
};
