/* One worker's life: started on demand, given tasks, pinged while idle, replaced when it fails. */
#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "server/log.h"
#include "server/pool/internal.h"

enum {
    START_SECONDS = 30,
    PING_SECONDS = 3,
    PING_INTERVAL_MS = 2000,
    PING_OVERDUE_MS = 1000, /* from here the worker counts as not ready, though it may recover */
};

static void note_loss(struct tp_keeper *keeper, const char *reason, const char *detail)
{
    keeper->started = false;
    tp_metrics_add(keeper->pool->metrics, TP_METRIC_RESTARTS, TP_NAMES(keeper->device->id, reason),
                   1);
    tp_log_event("worker-lost",
                 TP_NAMES("device", keeper->device->id, "reason", reason, "detail", detail));
}

static void record_stats(const struct tp_keeper *keeper, const cJSON *stats)
{
    struct tp_metrics *metrics = keeper->pool->metrics;
    const char *device = keeper->device->id;
    char *worker = tp_format("%d", keeper->number);
    tp_metrics_set(metrics, TP_METRIC_GL_OBJECTS, TP_NAMES(device, worker),
                   tp_json_number(stats, "gl_objects"));
    const cJSON *caches = tp_json_member(stats, "caches");
    const cJSON *cache = NULL;
    cJSON_ArrayForEach (cache, caches) {
        const char *const *labels = TP_NAMES(device, worker, tp_json_text(cache, "name"));
        tp_metrics_set(metrics, TP_METRIC_CACHE_BYTES, labels, tp_json_number(cache, "bytes"));
        tp_metrics_set(metrics, TP_METRIC_CACHE_ITEMS, labels, tp_json_number(cache, "items"));
        tp_metrics_set(metrics, TP_METRIC_CACHE_HITS, labels, tp_json_number(cache, "hits"));
        tp_metrics_set(metrics, TP_METRIC_CACHE_MISSES, labels, tp_json_number(cache, "misses"));
    }
    free(worker);
}

static bool call_worker(struct tp_keeper *keeper, const struct tp_message *request, double seconds,
                        struct tp_message *answer, struct tp_error *error)
{
    struct tp_worker_call call = {request, seconds, keeper->pool->cancel};
    if (!tp_process_call(&keeper->process, &call, answer, error)) {
        if (error->fault != TP_FAULT_UNAVAILABLE)
            note_loss(keeper, error->fault == TP_FAULT_DEADLINE ? "deadline" : "crash",
                      error->detail);
        return false;
    }
    if (tp_json_flag(answer->json, "usable")) {
        record_stats(keeper, tp_json_member(answer->json, "stats"));
    } else {
        note_loss(keeper, "context-lost", "the driver lost its context or ran out of memory");
        tp_process_stop(&keeper->process);
    }
    return true;
}

/* The worker's introduction, or NULL. */
static cJSON *launch(struct tp_keeper *keeper, struct tp_error *error)
{
    struct tp_message orders = {TP_MESSAGE_PING, cJSON_Duplicate(keeper->pool->orders, true)};
    if (keeper->device->id)
        tp_json_add_text(orders.json, "device", keeper->device->id);
    struct tp_worker_call call = {&orders, START_SECONDS, keeper->pool->cancel};
    struct tp_message answer = {0};
    cJSON *introduction = NULL;
    if (tp_process_start(&keeper->process, error) &&
        tp_process_call(&keeper->process, &call, &answer, error)) {
        introduction = cJSON_DetachItemFromObjectCaseSensitive(answer.json, "result");
        if (!introduction) {
            tp_error_from_problem(error, tp_json_member(answer.json, "problem"));
            tp_process_stop(&keeper->process);
        }
    }
    tp_message_finish(&answer);
    tp_message_finish(&orders);
    return introduction;
}

static bool ensure_started(struct tp_keeper *keeper, struct tp_error *error)
{
    if (keeper->process.id)
        return true;
    cJSON *introduction = launch(keeper, error);
    keeper->started = introduction != NULL;

    struct tp_served_device *device = keeper->device;
    pthread_mutex_lock(&keeper->pool->lock);
    if (!introduction) {
        device->failed_at = tp_clock_ms();
        device->failure = *error;
    } else if (!device->introduction) {
        device->introduction = introduction;
        if (!device->id)
            device->id =
                tp_format("%s", tp_json_text(tp_json_member(introduction, "device"), "id"));
    } else {
        cJSON_Delete(introduction);
    }
    pthread_mutex_unlock(&keeper->pool->lock);
    return keeper->started;
}

static void ping(struct tp_keeper *keeper)
{
    struct tp_error error;
    struct tp_message answer = {0};
    keeper->pinged_at = tp_clock_ms();
    call_worker(keeper, &(struct tp_message){TP_MESSAGE_PING}, PING_SECONDS, &answer, &error);
    keeper->pinged_at = 0;
    tp_message_finish(&answer);
}

static bool perform(struct tp_keeper *keeper, struct tp_job *job, struct tp_error *error)
{
    /* A worker that died while idle is no fault of this job. */
    if (keeper->process.id && tp_process_has_hung_up(&keeper->process))
        ping(keeper);
    if (!ensure_started(keeper, error)) {
        /* Nor is a device that will not open, so a fleet should try another machine. */
        error->fault = TP_FAULT_UNAVAILABLE;
        return false;
    }
    return job->request.kind == TP_MESSAGE_PING ||
           call_worker(keeper, &job->request, keeper->pool->settings->timeout, &job->answer, error);
}

/* A device's first worker is kept running. The others start again when there is work for them.
 * This and the next two are entered and left with the lock held. */
static void replace_if_lost(struct tp_keeper *keeper)
{
    struct tp_pool *pool = keeper->pool;
    if (keeper->process.id || keeper->number > 0 || !keeper->device->introduction || pool->stopping)
        return;
    struct tp_error error;
    pthread_mutex_unlock(&pool->lock);
    if (!ensure_started(keeper, &error))
        tp_log_event("device-down", TP_NAMES("device", keeper->device->id, "detail", error.detail));
    pthread_mutex_lock(&pool->lock);
}

static void run_task(struct tp_keeper *keeper)
{
    struct tp_pool *pool = keeper->pool;
    struct tp_task *task = keeper->task;
    struct tp_queue *queue = keeper->device->queue;
    keeper->task = NULL;

    struct tp_error error;
    pthread_mutex_unlock(&pool->lock);
    bool answered = perform(keeper, task->job, &error);
    pthread_mutex_lock(&pool->lock);
    tp_task_end(task, answered ? NULL : &error);
    /* Still within the task's turn, so that the start disturbs no profile. */
    replace_if_lost(keeper);
    tp_queue_release(queue);
    keeper->busy = false;
    tp_pool_dispatch(pool);
}

/* The keeper still counts as free, or a lone client would now and then meet a cold worker. */
static void check_idle_worker(struct tp_keeper *keeper)
{
    pthread_mutex_unlock(&keeper->pool->lock);
    if (keeper->process.id)
        ping(keeper);
    pthread_mutex_lock(&keeper->pool->lock);
    replace_if_lost(keeper);
}

static void *keep(void *argument)
{
    struct tp_keeper *keeper = argument;
    struct tp_pool *pool = keeper->pool;
    pthread_mutex_lock(&pool->lock);
    while (keeper->task || !pool->stopping) {
        if (keeper->task)
            run_task(keeper);
        else if (!tp_pool_wait(pool, &keeper->wake, tp_clock_ms() + PING_INTERVAL_MS))
            check_idle_worker(keeper);
    }
    pthread_mutex_unlock(&pool->lock);
    keeper->started = false;
    tp_process_stop(&keeper->process);
    return NULL;
}

void tp_keeper_assign(struct tp_keeper *keeper, struct tp_task *task)
{
    if (!keeper->has_thread)
        keeper->has_thread = pthread_create(&keeper->thread, NULL, keep, keeper) == 0;
    if (!keeper->has_thread) {
        tp_error_set(&task->error, TP_FAULT_UNAVAILABLE, "the daemon is out of threads");
        tp_task_end(task, &task->error);
        tp_queue_release(keeper->device->queue);
        return;
    }
    task->state = TP_TASK_RUNNING;
    task->job->queue_ms = tp_clock_ms() - task->queued_at;
    keeper->task = task;
    keeper->busy = true;
    pthread_cond_signal(&keeper->wake);
}

bool tp_keeper_is_responsive(const struct tp_keeper *keeper)
{
    double pinged_at = keeper->pinged_at;
    return keeper->started && tp_process_is_alive(&keeper->process) &&
           (pinged_at == 0 || tp_clock_ms() - pinged_at < PING_OVERDUE_MS);
}

void tp_keeper_join(struct tp_keeper *keeper)
{
    if (keeper->has_thread)
        pthread_join(keeper->thread, NULL);
    keeper->has_thread = false;
}
