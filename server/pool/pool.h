/* The devices of this machine, each with a queue and worker processes. A device starts when it is
 * first asked for, and a worker that dies or overruns is replaced. Any thread may call these. */
#pragma once

#include "server/metrics.h"
#include "server/pool/queue.h"
#include "server/settings.h"
#include "server/store.h"
#include "server/worker/message.h"

struct tp_pool;

/* Returns once the default device can render. */
struct tp_pool *tp_pool_create(const struct tp_settings *settings, const struct tp_store *store,
                               struct tp_metrics *metrics, struct tp_error *error);
/* Refuses waiting and new jobs, and gives running ones `seconds` to end. */
void tp_pool_drain(struct tp_pool *pool, double seconds);
void tp_pool_destroy(struct tp_pool *pool);

struct tp_job {
    const char *device; /* NULL for the default; set to the id of the one that took the job */
    const char *client; /* jobs of one client wait for each other, not ahead of other clients' */
    const char
        *scene; /* jobs with one name go to one worker if they can, for its caches; or NULL */
    enum tp_lane lane;
    int client_socket; /* the job is given up if this closes; -1 for none */
    struct tp_message request;

    struct tp_message answer; /* the caller finishes it */
    const char *warning;      /* for the reply, or NULL */
    double queue_ms;
    int workers; /* that the device has */
};

/* Waits for a worker's answer, which may itself be a problem. A profile runs alone. */
bool tp_pool_run(struct tp_pool *pool, struct tp_job *job, struct tp_error *error);
/* {"devices": the descriptions of those that work, "unavailable": [{"id", "reason"}]}. Tries each
 * that has not been tried. */
cJSON *tp_pool_describe(struct tp_pool *pool);
/* Whether a device (NULL for the default) has a worker that responds. */
bool tp_pool_is_ready(struct tp_pool *pool, const char *id, struct tp_error *error);
/* Brings the gauges of queues and workers up to date. */
void tp_pool_measure(struct tp_pool *pool);
