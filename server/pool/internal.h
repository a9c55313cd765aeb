/* What the pool shares with its supervisors. A supervisor is the thread that looks after one
 * worker. */
#pragma once

#include <pthread.h>

#include "server/pool/pool.h"
#include "server/pool/process.h"

enum {
    TP_REMEMBERED_SCENES = 16
};

/* A job on its way through the pool. It lives on the stack of the thread that waits for it. */
struct tp_pool_task {
    struct tp_ticket ticket; /* first, so that the queue's ticket leads to its task */
    struct tp_job *job;
    double queued_at;
    enum {
        TP_TASK_WAITING,
        TP_TASK_RUNNING,
        TP_TASK_ANSWERED,
        TP_TASK_FAILED,
    } state;
    struct tp_error error;
    pthread_cond_t ended;
};

struct tp_supervisor {
    struct tp_pool *pool;
    struct tp_served_device *device;
    int number; /* among its device's supervisors */
    pthread_t thread;
    bool has_thread;
    pthread_cond_t wake;
    struct tp_pool_task *task; /* handed over, and not yet begun */
    bool busy;
    struct tp_digest scenes[TP_REMEMBERED_SCENES]; /* the names of its latest jobs, newest first */

    /* Only the supervisor's thread writes these. */
    struct tp_process process;
    atomic_bool started;      /* the worker has opened its device */
    _Atomic double pinged_at; /* 0 unless a ping is unanswered */
};

struct tp_served_device {
    char *id; /* NULL until the first worker has listed the devices */
    struct tp_queue *queue;
    struct tp_queue own_queue; /* a GPU's */
    struct tp_supervisor *supervisors;
    int supervisor_count;
    cJSON *description; /* its first worker's; NULL until one has started; then constant */
    double failed_at;   /* when it last would not open, or 0 */
    struct tp_error failure;
};

struct tp_pool {
    const struct tp_settings *settings;
    struct tp_metrics *metrics;
    cJSON *worker_config;        /* for every worker */
    struct tp_strings found_ids; /* as the first worker listed them */
    char *fallback_warning;      /* set if the default device stands in for a GPU that failed */
    int cancel;                  /* an eventfd that ends all calls to workers */
    TP_ARRAY(struct tp_served_device *) devices; /* the default first; constant once created */

    pthread_mutex_t lock; /* for what follows, and for devices, supervisors and tasks */
    struct tp_queue software_queue;
    atomic_bool stopping;
};

/* All but tp_supervisor_join need the lock to be held. */

/* Fills the pool's list of devices, and starts the default one. */
bool tp_pool_add_devices(struct tp_pool *pool, struct tp_error *error);
/* NULL is the default. */
struct tp_served_device *tp_pool_find_device(const struct tp_pool *pool, const char *id);
/* Starts a device's first worker, unless it is known how that would end. */
bool tp_pool_try_device(struct tp_pool *pool, struct tp_served_device *device,
                        struct tp_error *error);
/* Moves a device that has proved to be software to the queue that those share. */
void tp_pool_settle_queue(struct tp_pool *pool, struct tp_served_device *device);

/* Hands waiting tasks to the supervisors that are free. */
void tp_pool_dispatch(struct tp_pool *pool);
/* `error` is NULL if the task was answered. */
void tp_task_end(struct tp_pool_task *task, const struct tp_error *error);
void tp_supervisor_assign(struct tp_supervisor *supervisor, struct tp_pool_task *task);
bool tp_supervisor_is_responsive(const struct tp_supervisor *supervisor);
void tp_supervisor_join(struct tp_supervisor *supervisor);
/* Waits for a signal, or until tp_clock_ms() reaches `until`. False in the second case. */
bool tp_pool_wait(struct tp_pool *pool, pthread_cond_t *condition, double until);
