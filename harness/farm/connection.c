#include "harness/farm/connection.h"

#include <arpa/inet.h>
/* Its checks are macros with the functions' names. */
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

#include "common/library.h"
#include "common/version.h"

enum {
    CONNECT_SECONDS = 10,
    /* The largest frame, as a PNG of noise, in base64. */
    MAX_REPLY_BYTES = 512 << 20,
};

/* It loads while a private daemon starts. */
/* clang-format off */
#define FUNCTIONS(X) \
    X(curl_global_init) X(curl_easy_cleanup) X(curl_easy_escape) X(curl_easy_getinfo) \
    X(curl_easy_init) X(curl_easy_perform) X(curl_easy_setopt) X(curl_easy_strerror) \
    X(curl_free) X(curl_slist_append) X(curl_slist_free_all) X(curl_url) X(curl_url_cleanup) \
    X(curl_url_get) X(curl_url_set)
/* clang-format on */
static struct {
    FUNCTIONS(TP_LIBRARY_MEMBER)
} lib;

static void load_curl(void)
{
    tp_library_load(TP_SONAME(TP_CURL), TP_LIBRARY_NAMES(FUNCTIONS), &lib);
    lib.curl_global_init(CURL_GLOBAL_DEFAULT);
}

struct tp_connection {
    struct tp_farm *farm;
    CURL *curl;
    struct curl_slist *headers;
    char affinity[17];
    char reason[CURL_ERROR_SIZE];
};

static size_t receive(char *data, size_t size, size_t count, void *context)
{
    struct tp_buffer *reply = context;
    if (reply->size > MAX_REPLY_BYTES)
        return 0;
    tp_buffer_append(reply, data, size * count);
    return size * count;
}

struct tp_connection *tp_connection_create(struct tp_farm *farm)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_curl);
    struct tp_connection *connection = TP_NEW(struct tp_connection);
    CURL *curl = lib.curl_easy_init();
    *connection = (struct tp_connection){.farm = farm, .curl = curl};
    lib.curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    lib.curl_easy_setopt(curl, CURLOPT_USERAGENT, "tidepool/" TP_VERSION);
    lib.curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    lib.curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, connection->reason);
    lib.curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    lib.curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)CURL_MAX_READ_SIZE / 16);
    lib.curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    lib.curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(farm->options->request_timeout * 1e3));
    if (farm->options->ca_file)
        lib.curl_easy_setopt(curl, CURLOPT_CAINFO, farm->options->ca_file);
    if (farm->token) {
        lib.curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        lib.curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, farm->token);
    }
    tp_connection_move(connection);
    return connection;
}

void tp_connection_destroy(struct tp_connection *connection)
{
    if (!connection)
        return;
    lib.curl_easy_cleanup(connection->curl);
    lib.curl_slist_free_all(connection->headers);
    free(connection);
}

void tp_connection_move(struct tp_connection *connection)
{
    snprintf(connection->affinity, sizeof(connection->affinity), "%08x%08x", arc4random(),
             arc4random());
}

/* The scene's name is hashed, since a path is not the daemon's business. */
static void set_headers(struct tp_connection *connection, const struct tp_api_call *call)
{
    struct tp_digest name = tp_digest_of(
        (struct tp_bytes){call->scene ? call->scene : "", call->scene ? strlen(call->scene) : 0});
    char *scene = tp_format("Tidepool-Scene:%s", call->scene ? tp_digest_format(&name).hex : "");
    char *affinity = tp_format("Tidepool-Affinity: %s", connection->affinity);
    const char *const lines[] = {affinity, scene, "Accept: application/json",
                                 "Content-Type: application/octet-stream", "Expect:"};
    lib.curl_slist_free_all(connection->headers);
    connection->headers = NULL;
    for (size_t i = 0; i < TP_COUNT(lines); i++)
        connection->headers = lib.curl_slist_append(connection->headers, lines[i]);
    lib.curl_easy_setopt(connection->curl, CURLOPT_HTTPHEADER, connection->headers);
    free(affinity);
    free(scene);
}

const char *tp_connection_affinity(const struct tp_connection *connection)
{
    return connection->affinity;
}

static bool is_loopback(const char *base)
{
    CURLU *url = lib.curl_url();
    char *host = NULL;
    struct in_addr address;
    bool loopback = lib.curl_url_set(url, CURLUPART_URL, base, CURLU_GUESS_SCHEME) == CURLUE_OK &&
                    lib.curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                    (strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
                     (inet_pton(AF_INET, host, &address) == 1 &&
                      ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET));
    lib.curl_free(host);
    lib.curl_url_cleanup(url);
    return loopback;
}

static void set_url(CURL *curl, const char *base, const struct tp_api_call *call)
{
    struct tp_buffer url = {0};
    tp_buffer_printf(&url, "%s%s", base, call->route);
    const cJSON *parameter = NULL;
    cJSON_ArrayForEach (parameter, call->query) {
        char *printed = cJSON_IsString(parameter) ? NULL : cJSON_PrintUnformatted(parameter);
        char *escaped = lib.curl_easy_escape(curl, printed ? printed : parameter->valuestring, 0);
        tp_buffer_printf(&url, "%c%s=%s", parameter == call->query->child ? '?' : '&',
                         parameter->string, escaped);
        lib.curl_free(escaped);
        free(printed);
    }
    lib.curl_easy_setopt(curl, CURLOPT_URL, url.data);
    /* The environment's proxy can't reach this machine's loopback, and would be handed the token.
     */
    if (is_loopback(base))
        lib.curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    tp_buffer_finish(&url);
}

static void set_method(CURL *curl, const struct tp_api_call *call)
{
    lib.curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    lib.curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->method);
    if (strcmp(call->method, "HEAD") == 0) {
        lib.curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    } else if (strcmp(call->method, "GET") != 0) {
        lib.curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.size);
        lib.curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body.data ? call->body.data : "");
    }
}

struct tp_connection_outcome tp_connection_send(struct tp_connection *connection,
                                                const struct tp_api_call *call,
                                                struct tp_buffer *reply, struct tp_error *error)
{
    struct tp_connection_outcome outcome = {0};
    tp_buffer_finish(reply);
    const char *base = tp_farm_url(connection->farm, error);
    if (!base)
        return outcome;
    set_url(connection->curl, base, call);
    set_method(connection->curl, call);
    set_headers(connection, call);
    lib.curl_easy_setopt(connection->curl, CURLOPT_WRITEDATA, reply);
    CURLcode code = lib.curl_easy_perform(connection->curl);

    long request_bytes = 0;
    lib.curl_easy_getinfo(connection->curl, CURLINFO_REQUEST_SIZE, &request_bytes);
    outcome.connected = request_bytes > 0;
    if (code != CURLE_OK) {
        bool misspelt = code == CURLE_URL_MALFORMAT || code == CURLE_UNSUPPORTED_PROTOCOL ||
                        code == CURLE_SSL_CACERT_BADFILE;
        enum tp_fault fault = misspelt ? TP_FAULT_INPUT : TP_FAULT_UNAVAILABLE;
        tp_error_set(error, code == CURLE_OPERATION_TIMEDOUT ? TP_FAULT_DEADLINE : fault,
                     "no answer from %s: %s", base,
                     connection->reason[0] ? connection->reason : lib.curl_easy_strerror(code));
        return outcome;
    }
    curl_off_t retry_after = 0;
    lib.curl_easy_getinfo(connection->curl, CURLINFO_RESPONSE_CODE, &outcome.status);
    lib.curl_easy_getinfo(connection->curl, CURLINFO_RETRY_AFTER, &retry_after);
    lib.curl_easy_getinfo(connection->curl, CURLINFO_REDIRECT_URL, &outcome.location);
    outcome.retry_after = (long)retry_after;
    return outcome;
}
