/* The HTTP server: takes each request through access checks, routing, its body and its handler,
 * and ends it in one place, with its log line and metrics. */
#pragma once

#include "common/error.h"
#include "server/service.h"

struct tp_http;

/* Takes over a listening socket. */
struct tp_http *tp_http_create(struct tp_service *service, int socket, struct tp_error *error);
/* Gives the replies that are on their way a moment to leave. No handler may still be waiting. */
void tp_http_destroy(struct tp_http *http);
