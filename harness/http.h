/* One HTTP connection to a farm, with no policy: client.c decides what to try again. */
#pragma once

#include "harness/client.h"

struct tp_http;

struct tp_http_outcome {
    long status; /* 0 if no whole reply came */
    bool connected;
    long retry_after; /* seconds, or 0 */
};

struct tp_http *tp_http_create(struct tp_farm *farm);
void tp_http_destroy(struct tp_http *http);

/* Takes a new Tidepool-Affinity, so that a fleet may choose another machine. */
void tp_http_move(struct tp_http *http);
const char *tp_http_affinity(const struct tp_http *http);
/* Replaces the contents of `reply`. Fills `error` if the status is 0. */
struct tp_http_outcome tp_http_send(struct tp_http *http, const struct tp_call *call,
                                    struct tp_buffer *reply, struct tp_error *error);
