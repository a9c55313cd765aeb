/* A running deploy/compilers/probe.c, on the driver of one phone. Starting one costs as much as ten
 * programs, so it is kept between requests. It ends by itself once it has been idle for a while. */
#pragma once

#include <sys/types.h>

#include "renderer/scene/phone.h"

/* Zero is one that is not running. */
struct tp_probe {
    pid_t id;
    int socket;
    const struct tp_phone *phone;
    bool greeted;
    int answers;
    struct tp_buffer record;
};

enum tp_probe_news {
    TP_PROBE_BUSY,
    TP_PROBE_ANSWERED, /* in `record`. A compiler that aborts has had its say too */
    TP_PROBE_GONE,     /* it had ended before it was asked, so ask again */
    TP_PROBE_FAILED,
};

/* Gives it a program, and starts it first if need be. */
bool tp_probe_ask(struct tp_probe *probe, const char *folder, const struct tp_phone *phone,
                  const char *vertex, const char *fragment, struct tp_error *error);
/* Call it when the socket has something to read. */
enum tp_probe_news tp_probe_listen(struct tp_probe *probe, struct tp_error *error);
/* Kills it, and leaves it zero. */
void tp_probe_finish(struct tp_probe *probe);
