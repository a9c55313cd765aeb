/* A tidepoold of this process's own. It stops when its stdin closes, so it ends with this process
 * however that ends. */
#pragma once

#include "common/error.h"

struct tp_private_daemon;

enum tp_daemon_use {
    TP_DAEMON_PLAIN,
    /* It has the same address and store each time, so that its links, and the drafts that a browser
     * keeps by address, are there again. */
    TP_DAEMON_RESUMABLE,
    /* No scene comes back once its frames are drawn, so smaller caches will do. Scenes share many
     * programs, and a catalogue's models few. */
    TP_DAEMON_FOR_SCENES,
    TP_DAEMON_FOR_MODELS,
};

/* Starts the tidepoold that lies beside this program, and does not wait for it. `timeout` is the
 * seconds that a request may take. */
struct tp_private_daemon *tp_private_daemon_start(double timeout, enum tp_daemon_use use,
                                                  struct tp_error *error);
/* Waits until it listens. Any thread may call. */
const char *tp_private_daemon_url(struct tp_private_daemon *daemon, struct tp_error *error);
/* Tells it to stop, and does not wait. The daemon may be NULL. */
void tp_private_daemon_dismiss(struct tp_private_daemon *daemon);
void tp_private_daemon_stop(struct tp_private_daemon *daemon);
