/* Routes, and the exchange (one request with its reply) that a route's handler works on. Each
 * connection has a thread of its own, so a handler may block. */
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "server/store.h"

enum {
    TP_MAX_SCENE_BYTES = 16 << 20
};

struct MHD_Connection;
struct MHD_Response;
struct tp_exchange;
struct tp_service;

/* A table ends with a row that has no path. The first row that matches is taken. */
struct tp_route {
    const char *method; /* GET answers HEAD too */
    const char *path;   /* a final "*" matches the rest of the path */
    /* Either calls one tp_reply_* function, or fails; the error is then sent as a problem. */
    bool (*handle)(struct tp_exchange *exchange, struct tp_error *error);
    size_t body_limit; /* bytes */
    bool without_token;
    bool is_health_check;
    /* Optional: takes the body piece by piece, in place of `exchange->body`. */
    bool (*receive)(struct tp_exchange *exchange, struct tp_bytes piece, struct tp_error *error);
};

extern const struct tp_route tp_api_routes[];
extern const struct tp_route tp_preview_routes[];

struct tp_exchange {
    struct tp_service *service;
    struct MHD_Connection *connection;
    const char *tail; /* what the route's "*" matched, decoded */
    char address[64]; /* the client's */
    struct tp_buffer body;
    struct tp_upload upload;
    struct tp_buffer notes; /* what the handler adds to the request's log line */
    unsigned status;
    struct MHD_Response *response;
};

/* NULL if the request has none of that name. */
const char *tp_exchange_header(const struct tp_exchange *exchange, const char *name);
const char *tp_exchange_parameter(const struct tp_exchange *exchange, const char *name);
/* Reads the route's "*" as the name of a stored file. */
bool tp_exchange_digest(const struct tp_exchange *exchange, struct tp_digest *name,
                        struct tp_error *error);
int tp_exchange_socket(const struct tp_exchange *exchange);

void tp_reply_no_content(struct tp_exchange *exchange);
/* Copies the bytes. */
void tp_reply_bytes(struct tp_exchange *exchange, unsigned status, const char *type,
                    struct tp_bytes bytes);
/* Takes over the buffer, and leaves it empty. */
void tp_reply_buffer(struct tp_exchange *exchange, unsigned status, const char *type,
                     struct tp_buffer *buffer);
/* Sends part of a file with status 200, and takes over the descriptor. */
void tp_reply_file(struct tp_exchange *exchange, const char *type, int descriptor, size_t offset,
                   size_t size);
/* These two take over the JSON. */
void tp_reply_json(struct tp_exchange *exchange, unsigned status, cJSON *json);
void tp_reply_problem(struct tp_exchange *exchange, cJSON *problem);
/* Adds a header to the reply that one of the above has made. */
void tp_reply_header(struct tp_exchange *exchange, const char *name, const char *value);
