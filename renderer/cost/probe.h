/* A running deploy/compilers/probe.c, on the driver of one phone. */
#pragma once

#include <sys/types.h>

#include "renderer/scene/phone.h"

struct tp_probe {
    pid_t id;
    int output;
    struct tp_buffer unread;
    struct tp_buffer record; /* the last that was read */
    bool ended;              /* in the middle of that */
};

/* Returns once the driver is up. Finish the probe whatever the result. */
bool tp_probe_start(struct tp_probe *probe, const char *folder, const struct tp_phone *phone,
                    struct tp_bytes input, struct tp_error *error);
/* Waits for the next record, until a deadline. A compiler that aborts has had its say, so that is
 * no error. */
bool tp_probe_read(struct tp_probe *probe, struct tp_error *error);
void tp_probe_finish(struct tp_probe *probe);
