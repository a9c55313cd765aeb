#include "server/http/listener.h"

#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_loopback(const struct addrinfo *address)
{
    const struct sockaddr_in *version4 = (const void *)address->ai_addr;
    const struct sockaddr_in6 *version6 = (const void *)address->ai_addr;
    if (address->ai_family == AF_INET)
        return ntohl(version4->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&version6->sin6_addr);
}

static struct addrinfo *resolve(struct tp_listener *listener, const char *address,
                                struct tp_error *error)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    if (colon == address || !port[0] || port[strspn(port, "0123456789")] ||
        strtol(port, NULL, 10) > UINT16_MAX) {
        tp_error_set(error, TP_FAULT_INPUT,
                     "--listen takes HOST:PORT, such as 127.0.0.1:8470, not \"%s\"", address);
        return NULL;
    }
    snprintf(listener->host, sizeof(listener->host), "%.*s", (int)(colon - address), address);
    const char *start = listener->host + (address[0] == '[');
    char *host = tp_format("%.*s", (int)strcspn(start, "]"), start);
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure)
        tp_error_set(error, TP_FAULT_INPUT, "--listen %s: %s", address, gai_strerror(failure));
    free(host);
    return found;
}

static bool bind_to(struct tp_listener *listener, struct addrinfo *address)
{
    int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0)
        return false;
    char port[NI_MAXSERV];
    if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(descriptor, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(descriptor, SOMAXCONN) != 0 ||
        getsockname(descriptor, address->ai_addr, &address->ai_addrlen) != 0 ||
        getnameinfo(address->ai_addr, address->ai_addrlen, NULL, 0, port, sizeof(port),
                    NI_NUMERICSERV) != 0) {
        close(descriptor);
        return false;
    }
    listener->socket = descriptor;
    listener->port = (int)strtol(port, NULL, 10);
    return true;
}

bool tp_listener_open(struct tp_listener *listener, const char *address, bool loopback_only,
                      struct tp_error *error)
{
    struct addrinfo *found = resolve(listener, address, error);
    if (!found)
        return false;
    bool opened = false;
    if (loopback_only && !is_loopback(found)) {
        tp_error_set(error, TP_FAULT_INPUT,
                     "other machines could reach %s: give --token-file FILE, or --no-token to let "
                     "anyone in",
                     address);
    } else {
        opened = bind_to(listener, found) ||
                 TP_FAIL(error, TP_FAULT_UNAVAILABLE, "cannot listen on %s: %m", address);
    }
    freeaddrinfo(found);
    return opened;
}
