#include "server/route.h"

#include <string.h>

#include <microhttpd.h>

#include "common/json.h"
#include "server/log.h"

const char *tp_exchange_header(const struct tp_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *tp_exchange_parameter(const struct tp_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

bool tp_exchange_digest(const struct tp_exchange *exchange, struct tp_digest *name,
                        struct tp_error *error)
{
    return tp_digest_parse(exchange->tail, name) ||
           TP_REJECT(error, "an asset's name is its SHA-256 in 64 hex digits, not \"%.100s\"",
                     exchange->tail);
}

int tp_exchange_socket(const struct tp_exchange *exchange)
{
    return MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

void tp_reply_header(struct tp_exchange *exchange, const char *name, const char *value)
{
    MHD_add_response_header(exchange->response, name, value);
}

static void reply(struct tp_exchange *exchange, unsigned status, const char *type,
                  struct MHD_Response *response)
{
    exchange->status = status;
    exchange->response = response;
    tp_reply_header(exchange, "Content-Type", type);
}

void tp_reply_no_content(struct tp_exchange *exchange)
{
    tp_reply_bytes(exchange, MHD_HTTP_NO_CONTENT, "text/plain", (struct tp_bytes){"", 0});
}

void tp_reply_bytes(struct tp_exchange *exchange, unsigned status, const char *type,
                    struct tp_bytes bytes)
{
    reply(exchange, status, type,
          MHD_create_response_from_buffer(bytes.size, (void *)bytes.data, MHD_RESPMEM_MUST_COPY));
}

void tp_reply_buffer(struct tp_exchange *exchange, unsigned status, const char *type,
                     struct tp_buffer *buffer)
{
    reply(exchange, status, type,
          MHD_create_response_from_buffer(buffer->size, buffer->data, MHD_RESPMEM_MUST_FREE));
    *buffer = (struct tp_buffer){0};
}

void tp_reply_file(struct tp_exchange *exchange, const char *type, int descriptor, size_t offset,
                   size_t size)
{
    reply(exchange, MHD_HTTP_OK, type,
          MHD_create_response_from_fd_at_offset64(size, descriptor, offset));
}

static void reply_printed(struct tp_exchange *exchange, unsigned status, const char *type,
                          cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    size_t size = strlen(text);
    text[size] = '\n';
    reply(exchange, status, type,
          MHD_create_response_from_buffer(size + 1, text, MHD_RESPMEM_MUST_FREE));
    cJSON_Delete(json);
}

void tp_reply_json(struct tp_exchange *exchange, unsigned status, cJSON *json)
{
    reply_printed(exchange, status, "application/json", json);
}

void tp_reply_problem(struct tp_exchange *exchange, cJSON *problem)
{
    unsigned status = (unsigned)tp_json_integer(problem, "status");
    if (status < MHD_HTTP_BAD_REQUEST || status > MHD_HTTP_INSUFFICIENT_STORAGE)
        status = MHD_HTTP_INTERNAL_SERVER_ERROR;
    tp_log_field(&exchange->notes, "detail", tp_json_text(problem, "detail"));
    reply_printed(exchange, status, "application/problem+json", problem);
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE)
        tp_reply_header(exchange, "Retry-After", "1");
    if (status == MHD_HTTP_UNAUTHORIZED)
        tp_reply_header(exchange, "WWW-Authenticate", "Bearer realm=\"tidepool\"");
}
