#include "server/http/access.h"

#include <arpa/inet.h>
#include <string.h>

#include <nettle/memops.h>

#include "server/service.h"

/* The length of the host in HOST, HOST:PORT or [HOST]:PORT. */
static size_t host_length(const char *authority)
{
    const char *bracket = authority[0] == '[' ? strchr(authority, ']') : NULL;
    return bracket ? (size_t)(bracket + 1 - authority) : strcspn(authority, ":");
}

static bool same_host(const char *a, const char *b)
{
    return host_length(a) == host_length(b) && strncasecmp(a, b, host_length(a)) == 0;
}

/* No page can come from a literal address and yet belong to someone else's server. */
static bool is_literal_address(const char *authority)
{
    int length = (int)host_length(authority);
    bool bracketed = length > 2 && authority[0] == '[';
    char *host = bracketed ? tp_format("%.*s", length - 2, authority + 1)
                           : tp_format("%.*s", length, authority);
    struct in6_addr parsed;
    bool literal = inet_pton(bracketed ? AF_INET6 : AF_INET, host, &parsed) == 1;
    free(host);
    return literal;
}

static bool is_allowed_name(const struct tp_settings *settings, const char *authority)
{
    TP_EACH (name, settings->allowed_hosts) {
        if (same_host(*name, authority))
            return true;
    }
    return false;
}

static bool is_own_host(const struct tp_settings *settings, const char *host)
{
    return is_literal_address(host) || same_host(host, "localhost") ||
           same_host(host, settings->listen) || is_allowed_name(settings, host);
}

static bool is_own_origin(const struct tp_settings *settings, const char *origin, const char *host)
{
    const char *separator = strstr(origin, "://");
    if (!separator)
        return false;
    const char *authority = separator + strlen("://");
    return (host && strcasecmp(authority, host) == 0) || is_allowed_name(settings, authority);
}

/* An image or a script is fetched with no Origin. Following a link to the preview is fine. */
static bool is_embedded_elsewhere(const struct tp_exchange *exchange)
{
    const char *site = tp_exchange_header(exchange, "Sec-Fetch-Site");
    const char *destination = tp_exchange_header(exchange, "Sec-Fetch-Dest");
    return site && destination && tp_name_index(TP_NAMES("cross-site", "same-site"), site) >= 0 &&
           strcmp(destination, "document") != 0;
}

bool tp_access_check_origin(const struct tp_exchange *exchange, struct tp_error *error)
{
    const struct tp_settings *settings = exchange->service->settings;
    const char *host = tp_exchange_header(exchange, "Host");
    const char *origin = tp_exchange_header(exchange, "Origin");
    if (host && !is_own_host(settings, host)) {
        return TP_FAIL(error, TP_FAULT_FORBIDDEN,
                       "this daemon does not answer to the name \"%.*s\"; see --allow-host",
                       (int)host_length(host), host);
    }
    if (origin ? !is_own_origin(settings, origin, host) : is_embedded_elsewhere(exchange)) {
        return TP_FAIL(error, TP_FAULT_FORBIDDEN,
                       "a page from another origin may not use this daemon; see --allow-host");
    }
    return true;
}

/* Comparing digests hides the token's length as well as its letters. */
static bool equal_in_constant_time(const char *a, const char *b)
{
    struct tp_digest first = tp_digest_of((struct tp_bytes){a, strlen(a)});
    struct tp_digest second = tp_digest_of((struct tp_bytes){b, strlen(b)});
    return memeql_sec(&first, &second, sizeof(first));
}

bool tp_access_check_token(const struct tp_exchange *exchange, struct tp_error *error)
{
    static const char scheme[] = "Bearer ";
    const char *token = exchange->service->token;
    if (!token)
        return true;
    const char *header = tp_exchange_header(exchange, "Authorization");
    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0) {
        return TP_FAIL(error, TP_FAULT_UNAUTHORIZED,
                       "this daemon needs a token: send \"Authorization: Bearer TOKEN\", or give "
                       "the CLI --token-file");
    }
    const char *given = header + strlen(scheme);
    return equal_in_constant_time(given + strspn(given, " "), token) ||
           TP_FAIL(error, TP_FAULT_UNAUTHORIZED, "the token is wrong");
}
