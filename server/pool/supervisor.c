/* One worker's life: started on demand, given tasks, pinged while idle, replaced when it fails. */
#include <string.h>

#include "common/clock.h"
#include "common/json.h"
#include "server/log.h"
#include "server/pool/cores.h"
#include "server/pool/internal.h"

enum {
    START_SECONDS = 30,
    PING_SECONDS = 3,
    PING_INTERVAL_MS = 2000,
    PING_OVERDUE_MS = 1000, /* from here the worker counts as not ready, though it may recover */
};

/* How long a request may go on once its client has gone. To stop it costs the worker's caches,
 * which a preview, that gives up on frames all the time, is about to need. */
static const double abandoned_seconds[] = {[TP_LANE_BATCH] = 1, [TP_LANE_INTERACTIVE] = 5};

static void note_loss(struct tp_supervisor *supervisor, const char *reason, const char *detail)
{
    supervisor->started = false;
    tp_metrics_add(supervisor->pool->metrics, TP_METRIC_RESTARTS,
                   TP_NAMES(supervisor->device->id, reason), 1);
    tp_log_event("worker-lost",
                 TP_NAMES("device", supervisor->device->id, "reason", reason, "detail", detail));
}

static void record_stats(const struct tp_supervisor *supervisor, const cJSON *stats)
{
    struct tp_metrics *metrics = supervisor->pool->metrics;
    const char *device = supervisor->device->id;
    char *worker = tp_format("%d", supervisor->number);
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

static bool call_worker(struct tp_supervisor *supervisor, const struct tp_worker_call *call,
                        struct tp_message *answer, struct tp_error *error)
{
    if (!tp_process_call(&supervisor->process, call, answer, error)) {
        if (error->fault != TP_FAULT_UNAVAILABLE)
            note_loss(supervisor, error->fault == TP_FAULT_DEADLINE ? "deadline" : "crash",
                      error->detail);
        else if (!supervisor->pool->stopping)
            note_loss(supervisor, "abandoned", error->detail);
        return false;
    }
    if (tp_json_flag(answer->json, "usable")) {
        record_stats(supervisor, tp_json_member(answer->json, "stats"));
    } else {
        note_loss(supervisor, "context-lost", "the driver lost its context or ran out of memory");
        tp_process_stop(&supervisor->process);
    }
    return true;
}

/* One step of a worker's start. Takes over `json`, and returns the result or NULL. */
static cJSON *ask_new_worker(struct tp_supervisor *supervisor, cJSON *json, struct tp_error *error)
{
    struct tp_message request = {TP_MESSAGE_PING, json};
    struct tp_worker_call call = {&request, START_SECONDS, supervisor->pool->cancel};
    struct tp_message answer = {0};
    cJSON *result = NULL;
    if (tp_process_call(&supervisor->process, &call, &answer, error)) {
        result = cJSON_DetachItemFromObjectCaseSensitive(answer.json, "result");
        if (!result) {
            tp_error_from_problem(error, tp_json_member(answer.json, "problem"));
            tp_process_stop(&supervisor->process);
        }
    }
    tp_message_finish(&answer);
    tp_message_finish(&request);
    return result;
}

/* A device that has no id yet becomes the first that its worker lists. */
static bool configure_worker(struct tp_supervisor *supervisor, struct tp_error *error)
{
    struct tp_pool *pool = supervisor->pool;
    struct tp_served_device *device = supervisor->device;
    cJSON *config = cJSON_Duplicate(pool->worker_config, true);
    cJSON_AddBoolToObject(config, "list_devices", !device->id);
    /* A private daemon's first worker, for which a command is waiting. */
    cJSON_AddBoolToObject(config, "is_awaited", pool->settings->is_private && !device->id);
    cJSON *result = ask_new_worker(supervisor, config, error);
    if (!result)
        return false;
    pthread_mutex_lock(&pool->lock);
    if (!device->id) {
        const cJSON *ids = tp_json_member(result, "devices");
        const cJSON *id = NULL;
        cJSON_ArrayForEach (id, ids)
            tp_strings_add(&pool->found_ids, "%s", id->valuestring);
        device->id = tp_format("%s", pool->found_ids.items[0]);
    }
    pthread_mutex_unlock(&pool->lock);
    cJSON_Delete(result);
    return true;
}

/* The description of the worker's device, or NULL. */
static cJSON *launch(struct tp_supervisor *supervisor, struct tp_error *error)
{
    if (!tp_process_start(&supervisor->process, error) || !configure_worker(supervisor, error))
        return NULL;
    cJSON *choice = cJSON_CreateObject();
    tp_json_add_text(choice, "device", supervisor->device->id);
    cJSON *description = ask_new_worker(supervisor, choice, error);
    if (!description && error->fault != TP_FAULT_NO_DEVICE)
        tp_error_prefix(error, "cannot use the device %s", supervisor->device->id);
    return description;
}

static bool ensure_started(struct tp_supervisor *supervisor, struct tp_error *error)
{
    if (supervisor->process.id)
        return true;
    cJSON *description = launch(supervisor, error);
    supervisor->started = description != NULL;

    struct tp_served_device *device = supervisor->device;
    pthread_mutex_lock(&supervisor->pool->lock);
    if (!description) {
        device->failed_at = tp_clock_ms();
        device->failure = *error;
    } else if (!device->description) {
        device->description = description;
    } else {
        cJSON_Delete(description);
    }
    pthread_mutex_unlock(&supervisor->pool->lock);
    return supervisor->started;
}

static void ping(struct tp_supervisor *supervisor)
{
    struct tp_error error;
    struct tp_message answer = {0};
    supervisor->pinged_at = tp_clock_ms();
    struct tp_message request = {TP_MESSAGE_PING};
    struct tp_worker_call call = {&request, PING_SECONDS, supervisor->pool->cancel};
    call_worker(supervisor, &call, &answer, &error);
    supervisor->pinged_at = 0;
    tp_message_finish(&answer);
}

static bool perform(struct tp_supervisor *supervisor, struct tp_job *job, bool alone,
                    struct tp_error *error)
{
    /* A worker that died while idle is no fault of this job. */
    if (supervisor->process.id && tp_process_has_hung_up(&supervisor->process))
        ping(supervisor);
    if (!ensure_started(supervisor, error)) {
        /* Nor is a device that will not open, so a fleet should try another machine. */
        error->fault = TP_FAULT_UNAVAILABLE;
        return false;
    }
    if (alone != supervisor->process.is_spread)
        tp_spread_rasterizer(supervisor->process.id, alone);
    supervisor->process.is_spread = alone;
    struct tp_worker_call call = {
        .request = &job->request,
        .seconds = supervisor->pool->settings->timeout,
        .cancel = supervisor->pool->cancel,
        .abandoned_seconds = abandoned_seconds[job->lane],
        .client_socket = job->client_socket,
    };
    return job->request.kind == TP_MESSAGE_PING ||
           call_worker(supervisor, &call, &job->answer, error);
}

/* A device's first worker is kept running. The others start again when there is work for them.
 * This and the next two are entered and left with the lock held. */
static void replace_if_lost(struct tp_supervisor *supervisor)
{
    struct tp_pool *pool = supervisor->pool;
    if (supervisor->process.id || supervisor->number > 0 || !supervisor->device->description ||
        pool->stopping)
        return;
    struct tp_error error;
    pthread_mutex_unlock(&pool->lock);
    if (!ensure_started(supervisor, &error))
        tp_log_event("device-down",
                     TP_NAMES("device", supervisor->device->id, "detail", error.detail));
    pthread_mutex_lock(&pool->lock);
}

static void run_task(struct tp_supervisor *supervisor)
{
    struct tp_pool *pool = supervisor->pool;
    struct tp_pool_task *task = supervisor->task;
    struct tp_queue *queue = supervisor->device->queue;
    supervisor->task = NULL;

    struct tp_error error;
    bool alone = queue->running == 1;
    pthread_mutex_unlock(&pool->lock);
    bool answered = perform(supervisor, task->job, alone, &error);
    pthread_mutex_lock(&pool->lock);
    tp_task_end(task, answered ? NULL : &error);
    /* Still within the task's turn, so that the start disturbs no profile. */
    replace_if_lost(supervisor);
    tp_queue_release(queue);
    supervisor->busy = false;
    tp_pool_dispatch(pool);
}

/* The supervisor still counts as free, or a lone client would now and then meet a cold worker. */
static void check_idle_worker(struct tp_supervisor *supervisor)
{
    pthread_mutex_unlock(&supervisor->pool->lock);
    if (supervisor->process.id)
        ping(supervisor);
    pthread_mutex_lock(&supervisor->pool->lock);
    replace_if_lost(supervisor);
}

static void *keep(void *argument)
{
    struct tp_supervisor *supervisor = argument;
    struct tp_pool *pool = supervisor->pool;
    pthread_mutex_lock(&pool->lock);
    while (supervisor->task || !pool->stopping) {
        if (supervisor->task)
            run_task(supervisor);
        else if (!tp_pool_wait(pool, &supervisor->wake, tp_clock_ms() + PING_INTERVAL_MS))
            check_idle_worker(supervisor);
    }
    pthread_mutex_unlock(&pool->lock);
    supervisor->started = false;
    tp_process_stop(&supervisor->process);
    return NULL;
}

void tp_supervisor_assign(struct tp_supervisor *supervisor, struct tp_pool_task *task)
{
    if (!supervisor->has_thread)
        supervisor->has_thread = pthread_create(&supervisor->thread, NULL, keep, supervisor) == 0;
    if (!supervisor->has_thread) {
        tp_error_set(&task->error, TP_FAULT_UNAVAILABLE, "the daemon is out of threads");
        tp_task_end(task, &task->error);
        tp_queue_release(supervisor->device->queue);
        return;
    }
    task->state = TP_TASK_RUNNING;
    task->job->queue_ms = tp_clock_ms() - task->queued_at;
    supervisor->task = task;
    supervisor->busy = true;
    pthread_cond_signal(&supervisor->wake);
}

bool tp_supervisor_is_responsive(const struct tp_supervisor *supervisor)
{
    double pinged_at = supervisor->pinged_at;
    return supervisor->started && tp_process_is_alive(&supervisor->process) &&
           (pinged_at == 0 || tp_clock_ms() - pinged_at < PING_OVERDUE_MS);
}

void tp_supervisor_join(struct tp_supervisor *supervisor)
{
    if (supervisor->has_thread)
        pthread_join(supervisor->thread, NULL);
    supervisor->has_thread = false;
}
