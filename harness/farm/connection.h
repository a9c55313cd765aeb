/* One HTTP connection to a farm, with no policy: client.c decides what to try again. */
#pragma once

#include "harness/farm/client.h"

struct tp_connection;

struct tp_connection_outcome {
    long status; /* 0 if no whole reply came */
    bool connected;
    long retry_after;     /* seconds, or 0 */
    const char *location; /* of a redirect, until the next request; or NULL */
};

struct tp_connection *tp_connection_create(struct tp_farm *farm);
void tp_connection_destroy(struct tp_connection *connection);

/* Takes a new Tidepool-Affinity, so that a fleet may choose another machine. */
void tp_connection_move(struct tp_connection *connection);
const char *tp_connection_affinity(const struct tp_connection *connection);
/* Replaces the contents of `reply`. Fills `error` if the status is 0. */
struct tp_connection_outcome tp_connection_send(struct tp_connection *connection,
                                                const struct tp_api_call *call,
                                                struct tp_buffer *reply, struct tp_error *error);
