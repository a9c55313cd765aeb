#include "server/http/http.h"

#include <ctype.h>
#include <netdb.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include <microhttpd.h>

#include "common/clock.h"
#include "server/http/access.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/route.h"

enum {
    MAX_CONNECTIONS = 1024,
    CONNECTION_MEMORY_BYTES = 128 << 10, /* holds the headers, and a piece of the body */
    MAX_HELD_BYTES = 512 << 20,          /* of all the bodies in memory */
    IDLE_SECONDS = 30,
    SLOWEST_BYTES_PER_SECOND = 16 << 10, /* for a body, once IDLE_SECONDS have passed */
    LINGER_MS = 2000,
    FAREWELL_MS = 2000,
    STATUS_CLIENT_LEFT = 499, /* only ever logged, as other servers do */
};

struct tp_http {
    struct tp_service *service;
    struct MHD_Daemon *daemon;
    atomic_size_t held_bytes;
    atomic_int open_requests;
};

struct request {
    struct tp_exchange exchange;
    const struct tp_route *route;
    struct tp_buffer other_methods; /* that the path takes */
    char id[64];
    struct tp_buffer log;
    double started_at;
    size_t received;
    bool body_unread; /* it was refused before its body */
    bool failed;
    struct tp_error error;
};

static const struct tp_route *const route_tables[] = {tp_api_routes, tp_preview_routes};

/* What the pattern's "*" matches, "" if it has none, or NULL if the path does not match. */
static const char *match(const char *pattern, const char *path)
{
    size_t length = strcspn(pattern, "*");
    return strncmp(pattern, path, length) == 0 && (pattern[length] || !path[length]) ? path + length
                                                                                     : NULL;
}

static bool find_route(struct request *request, const char *method, const char *path)
{
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (size_t i = 0; i < TP_COUNT(route_tables) && !request->other_methods.size; i++) {
        for (const struct tp_route *route = route_tables[i]; route->path; route++) {
            request->exchange.tail = match(route->path, path);
            if (!request->exchange.tail)
                continue;
            if (strcmp(route->method, wanted) == 0) {
                request->route = route;
                return true;
            }
            tp_buffer_list(&request->other_methods,
                           strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
        }
    }
    if (request->other_methods.size) {
        return TP_FAIL(&request->error, TP_FAULT_WRONG_METHOD, "%.200s takes %s, not %.20s", path,
                       request->other_methods.data, method);
    }
    return TP_FAIL(&request->error, TP_FAULT_NOT_FOUND,
                   "there is nothing at %.200s; /openapi.json lists the routes", path);
}

static bool check_size(struct request *request, uint64_t size)
{
    size_t limit = request->route->body_limit;
    if (size <= limit)
        return true;
    if (!limit)
        return TP_FAIL(&request->error, TP_FAULT_TOO_LARGE, "this route takes no body");
    return TP_FAIL(&request->error, TP_FAULT_TOO_LARGE, "the body is over the limit of %g MiB",
                   (double)limit / (1 << 20));
}

static uint64_t declared_size(const struct request *request)
{
    const char *length = tp_exchange_header(&request->exchange, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

static bool admit(struct request *request, const char *method, const char *path)
{
    const struct tp_exchange *exchange = &request->exchange;
    return tp_access_check_origin(exchange, &request->error) && find_route(request, method, path) &&
           (request->route->without_token || tp_access_check_token(exchange, &request->error)) &&
           check_size(request, declared_size(request));
}

/* A proxy's or a client's own id is kept, so that one request has one id in every log. */
static void choose_id(struct request *request)
{
    const char *given = tp_exchange_header(&request->exchange, "X-Request-Id");
    size_t length = 0;
    while (given && (isalnum((unsigned char)given[length]) || given[length] == '-' ||
                     given[length] == '_' || given[length] == '.' || given[length] == ':'))
        length++;
    if (length && !given[length] && length < sizeof(request->id))
        memcpy(request->id, given, length + 1);
    else
        snprintf(request->id, sizeof(request->id), "%08x%08x", arc4random(), arc4random());
}

static struct request *open_request(struct tp_http *http, struct MHD_Connection *connection,
                                    const char *method, const char *path)
{
    struct request *request = TP_NEW(struct request);
    struct tp_exchange *exchange = &request->exchange;
    *exchange = (struct tp_exchange){.service = http->service, .connection = connection};
    request->started_at = tp_clock_ms();
    http->open_requests++;
    choose_id(request);
    const struct sockaddr *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    getnameinfo(peer, sizeof(struct sockaddr_in6), exchange->address, sizeof(exchange->address),
                NULL, 0, NI_NUMERICHOST);

    const char *forwarded = tp_exchange_header(exchange, "X-Forwarded-For");
    tp_log_field(&request->log, "id", request->id);
    tp_log_field(&request->log, "client", exchange->address);
    if (forwarded)
        tp_log_field(&request->log, "for", forwarded);
    tp_log_field(&request->log, "method", method);
    tp_log_field(&request->log, "path", path);
    return request;
}

static bool take_piece(struct tp_http *http, struct request *request, struct tp_bytes piece)
{
    request->received += piece.size;
    if (!check_size(request, request->received))
        return false;
    if (request->route->receive)
        return request->route->receive(&request->exchange, piece, &request->error);
    tp_buffer_append(&request->exchange.body, piece.data, piece.size);
    return atomic_fetch_add(&http->held_bytes, piece.size) + piece.size <= MAX_HELD_BYTES ||
           TP_FAIL(&request->error, TP_FAULT_BUSY, "the daemon holds too many scenes at once");
}

/* A body that is being dropped earns no time, so an endless one is cut off too. */
static bool is_too_slow(const struct request *request)
{
    double earned = request->failed ? 0 : (double)request->received / SLOWEST_BYTES_PER_SECOND;
    return (tp_clock_ms() - request->started_at) / 1000 > IDLE_SECONDS + earned;
}

static enum MHD_Result respond(struct request *request)
{
    struct tp_exchange *exchange = &request->exchange;
    if (request->failed || !request->route->handle(exchange, &request->error))
        tp_reply_problem(exchange, tp_error_to_problem(&request->error));
    tp_upload_finish(&exchange->upload);
    if (exchange->status == MHD_HTTP_METHOD_NOT_ALLOWED)
        tp_reply_header(exchange, "Allow", tp_buffer_text(&request->other_methods));
    tp_reply_header(exchange, "X-Request-Id", request->id);
    tp_reply_header(exchange, "Tidepool-Machine", exchange->service->machine);
    tp_reply_header(exchange, "X-Content-Type-Options", "nosniff");
    enum MHD_Result result =
        MHD_queue_response(exchange->connection, exchange->status, exchange->response);
    MHD_destroy_response(exchange->response);
    return result;
}

/* Called once with the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state)
{
    struct tp_http *http = context;
    struct request *request = *state;
    if (!request) {
        *state = request = open_request(http, connection, method, path);
        request->failed = !admit(request, method, path);
        request->exchange.upload.expected_size = declared_size(request);
        request->body_unread =
            request->failed &&
            (declared_size(request) || tp_exchange_header(&request->exchange, "Transfer-Encoding"));
        return request->body_unread ? respond(request) : MHD_YES;
    }
    if (!*piece_size)
        return respond(request);
    /* No reply can be queued in the middle of a body, so after a failure the rest is dropped. */
    if (!request->failed)
        request->failed = !take_piece(http, request, (struct tp_bytes){piece, *piece_size});
    *piece_size = 0;
    return is_too_slow(request) ? MHD_NO : MHD_YES;
}

/* Closing a socket that has unread data resets it, and a client that is still sending would then
 * see a broken pipe in place of the refusal. */
static void linger(int socket)
{
    shutdown(socket, SHUT_WR);
    char discarded[1 << 16];
    double end = tp_clock_ms() + LINGER_MS;
    while (tp_clock_ms() < end &&
           poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, LINGER_MS) > 0 &&
           recv(socket, discarded, sizeof(discarded), 0) > 0)
        continue;
}

static bool is_logged(const struct request *request)
{
    const struct tp_settings *settings = request->exchange.service->settings;
    /* A pool's check for a device that this machine lacks is just as routine as one that passes. */
    bool routine = request->route && request->route->is_health_check && !request->failed &&
                   request->exchange.status < MHD_HTTP_INTERNAL_SERVER_ERROR;
    return !settings->is_private && !(routine && settings->quiet_checks);
}

static void account_for(struct request *request, bool delivered)
{
    const struct tp_service *service = request->exchange.service;
    const char *route = request->route ? request->route->path : "none";
    char *status = tp_format("%u", delivered ? request->exchange.status : STATUS_CLIENT_LEFT);
    double elapsed_ms = tp_clock_ms() - request->started_at;
    tp_metrics_add(service->metrics, TP_METRIC_REQUESTS, TP_NAMES(route, status), 1);
    tp_metrics_add(service->metrics, TP_METRIC_REQUEST_SECONDS, TP_NAMES(route), elapsed_ms / 1000);
    tp_buffer_printf(&request->log, " status=%s ms=%.1f%s", status, elapsed_ms,
                     tp_buffer_text(&request->exchange.notes));
    if (is_logged(request))
        tp_log_line("request", &request->log);
    free(status);
}

static void on_end(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode code)
{
    struct tp_http *http = context;
    struct request *request = *state;
    if (!request)
        return;
    bool delivered = code == MHD_REQUEST_TERMINATED_COMPLETED_OK && request->exchange.status;
    account_for(request, delivered);
    if (delivered && request->body_unread)
        linger(tp_exchange_socket(&request->exchange));
    http->held_bytes -= request->exchange.body.size;
    tp_upload_finish(&request->exchange.upload);
    tp_buffer_finish(&request->exchange.body);
    tp_buffer_finish(&request->exchange.notes);
    tp_buffer_finish(&request->other_methods);
    tp_buffer_finish(&request->log);
    free(request);
    *state = NULL;
    http->open_requests--;
}

/* A decoded NUL would cut the text short, and so pass for something that was not sent. */
static size_t unescape(void *context, struct MHD_Connection *connection, char *text)
{
    return strstr(text, "%00") ? strlen(text) : MHD_http_unescape(text);
}

struct tp_http *tp_http_create(struct tp_service *service, int socket, struct tp_error *error)
{
    struct tp_http *http = TP_NEW(struct tp_http);
    http->service = service;
    /* clang-format off */
    http->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, on_request, http,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_NOTIFY_COMPLETED, on_end, http,
        MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY_BYTES,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_END);
    /* clang-format on */
    if (http->daemon)
        return http;
    tp_error_set(error, TP_FAULT_UNAVAILABLE, "cannot start the HTTP server: %m");
    free(http);
    return NULL;
}

void tp_http_destroy(struct tp_http *http)
{
    if (!http)
        return;
    for (double end = tp_clock_ms() + FAREWELL_MS; http->open_requests && tp_clock_ms() < end;)
        poll(NULL, 0, 1);
    MHD_stop_daemon(http->daemon);
    free(http);
}
