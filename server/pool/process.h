/* The daemon's hold on one worker process. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "server/worker/message.h"

/* Zero is not running. */
struct tp_process {
    _Atomic pid_t id;
    int socket;
    bool is_spread; /* see cores.h */
};

/* Forks the worker that the first tp_process_start will give, which spares it the loading of this
 * program's libraries. The caller must have no other thread yet, and hold no secret. */
void tp_process_fork_first(void);
/* The process dies with the thread that starts it. */
bool tp_process_start(struct tp_process *process, struct tp_error *error);
/* Lets an idle worker end by itself, so that the driver can finish writing its shader cache. */
void tp_process_stop(struct tp_process *process);
/* False if it is not running, or has died or been stopped by a signal. Any thread may ask. */
bool tp_process_is_alive(const struct tp_process *process);

/* Whether an idle worker has closed its socket, which it does only by dying. */
bool tp_process_has_hung_up(const struct tp_process *process);

struct tp_worker_call {
    const struct tp_message *request;
    double seconds;
    int cancel; /* a descriptor that ends the wait by becoming readable */
    /* If the client's socket closes, the worker has only `abandoned_seconds` more. 0: no client. */
    double abandoned_seconds;
    int client_socket;
};

/* Sends a request and waits for its answer. After a failure the process is gone: the fault is
 * TP_FAULT_DEADLINE, TP_FAULT_CRASH, or TP_FAULT_UNAVAILABLE if the call was cancelled or its
 * client has gone. */
bool tp_process_call(struct tp_process *process, const struct tp_worker_call *call,
                     struct tp_message *answer, struct tp_error *error);
