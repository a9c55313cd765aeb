/* The listening socket. */
#pragma once

#include "common/error.h"

struct tp_listener {
    int socket;
    int port;       /* the one in use, where 0 was asked for */
    char host[256]; /* as it stands in a URL */
};

/* `address` is HOST:PORT, with an IPv6 host in brackets. */
bool tp_listener_open(struct tp_listener *listener, const char *address, bool loopback_only,
                      struct tp_error *error);
