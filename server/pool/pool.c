#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/json.h"
#include "renderer/cost/compiler.h"
#include "server/folder.h"
#include "server/pool/internal.h"

enum {
    CLIENT_CHECK_MS = 100,
    QUEUE_PATIENCE = 5,      /* a job may wait this many times --timeout */
    REOPEN_AFTER_MS = 60000, /* how long a device that would not open is taken to be absent */
};

bool tp_pool_wait(struct tp_pool *pool, pthread_cond_t *condition, double until)
{
    struct timespec time = {.tv_sec = (time_t)(until / 1e3)};
    time.tv_nsec = (long)((until - (double)time.tv_sec * 1e3) * 1e6);
    return pthread_cond_clockwait(condition, &pool->lock, CLOCK_MONOTONIC, &time) == 0;
}

void tp_task_end(struct tp_pool_task *task, const struct tp_error *error)
{
    task->state = error ? TP_TASK_FAILED : TP_TASK_ANSWERED;
    if (error)
        task->error = *error;
    pthread_cond_signal(&task->ended);
}

static struct tp_digest scene_key(const struct tp_job *job)
{
    return tp_digest_derive("scene", job->scene, strlen(job->scene));
}

/* Where a supervisor remembers the job's scene, or else the last place. */
static size_t recall_scene(const struct tp_supervisor *supervisor, const struct tp_digest *key)
{
    size_t place = 0;
    while (place < TP_REMEMBERED_SCENES - 1 && !tp_digest_equal(&supervisor->scenes[place], key))
        place++;
    return place;
}

static void remember_scene(struct tp_supervisor *supervisor, const struct tp_job *job)
{
    struct tp_digest key = scene_key(job);
    memmove(supervisor->scenes + 1, supervisor->scenes,
            recall_scene(supervisor, &key) * sizeof(key));
    supervisor->scenes[0] = key;
}

/* The supervisor that drew the job's scene most lately, or NULL. */
static struct tp_supervisor *find_warm(const struct tp_served_device *device,
                                       const struct tp_job *job)
{
    if (!job->scene)
        return NULL;
    struct tp_digest key = scene_key(job);
    struct tp_supervisor *warm = NULL;
    size_t nearest = TP_REMEMBERED_SCENES - 1;
    for (int i = 0; i < device->supervisor_count; i++) {
        size_t place = recall_scene(&device->supervisors[i], &key);
        if (place < nearest) {
            nearest = place;
            warm = &device->supervisors[i];
        }
    }
    return warm;
}

/* A job goes to the supervisor that knows its scene if that is free. Else the first free one is
 * preferred, so that a lone client always meets the same warm caches. */
static bool dispatch_one(struct tp_served_device *device)
{
    struct tp_supervisor *supervisor = device->supervisors;
    while (supervisor->busy) {
        if (++supervisor == device->supervisors + device->supervisor_count)
            return false;
    }
    tp_queue_favour(device->queue, device, supervisor);
    struct tp_pool_task *task = (struct tp_pool_task *)tp_queue_take(device->queue, device);
    if (!task)
        return false;
    struct tp_supervisor *warm = task->ticket.worker;
    if (warm && !warm->busy)
        supervisor = warm;
    if (task->job->scene)
        remember_scene(supervisor, task->job);
    tp_supervisor_assign(supervisor, task);
    return true;
}

void tp_pool_dispatch(struct tp_pool *pool)
{
    for (bool progress = !pool->stopping; progress;) {
        progress = false;
        TP_EACH (device, pool->devices)
            progress |= dispatch_one(*device);
    }
}

static void submit(struct tp_pool *pool, struct tp_served_device *device, struct tp_job *job,
                   struct tp_pool_task *task)
{
    tp_pool_settle_queue(pool, device);
    *task = (struct tp_pool_task){
        .ticket = {device, job->client, job->lane, job->request.kind == TP_MESSAGE_PROFILE,
                   find_warm(device, job)},
        .job = job,
        .queued_at = tp_clock_ms(),
        .ended = PTHREAD_COND_INITIALIZER,
    };
    struct tp_pool_task *dropped =
        (struct tp_pool_task *)tp_queue_add(device->queue, &task->ticket);
    if (dropped) {
        tp_error_set(&dropped->error, TP_FAULT_BUSY, "%zu requests are waiting for %s (--queue)",
                     device->queue->limit, device->id);
        tp_task_end(dropped, &dropped->error);
    }
    tp_pool_dispatch(pool);
}

static bool may_wait(const struct tp_pool *pool, const struct tp_pool_task *task,
                     struct tp_error *error)
{
    double seconds = (tp_clock_ms() - task->queued_at) / 1000;
    if (pool->stopping)
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "the daemon is stopping");
    if (poll(&(struct pollfd){.fd = task->job->client_socket, .events = POLLRDHUP}, 1, 0) > 0)
        return TP_FAIL(error, TP_FAULT_UNAVAILABLE, "the client closed its connection");
    return seconds < QUEUE_PATIENCE * pool->settings->timeout ||
           TP_FAIL(error, TP_FAULT_BUSY, "no worker came free in %.1f s", seconds);
}

static bool await(struct tp_pool *pool, struct tp_pool_task *task, struct tp_error *error)
{
    const struct tp_served_device *device = task->ticket.device;
    while (task->state == TP_TASK_WAITING || task->state == TP_TASK_RUNNING) {
        if (task->state == TP_TASK_WAITING && !may_wait(pool, task, error)) {
            tp_queue_remove(device->queue, &task->ticket);
            tp_task_end(task, error);
            tp_pool_dispatch(pool);
        } else {
            tp_pool_wait(pool, &task->ended, tp_clock_ms() + CLIENT_CHECK_MS);
        }
    }
    pthread_cond_destroy(&task->ended);
    if (task->state == TP_TASK_FAILED)
        *error = task->error;
    return task->state == TP_TASK_ANSWERED;
}

static bool is_known_absent(const struct tp_served_device *device)
{
    return !device->description && device->failed_at > 0 &&
           tp_clock_ms() - device->failed_at < REOPEN_AFTER_MS;
}

bool tp_pool_try_device(struct tp_pool *pool, struct tp_served_device *device,
                        struct tp_error *error)
{
    if (device->description)
        return true;
    struct tp_job job = {.client = "", .lane = TP_LANE_INTERACTIVE, .client_socket = -1};
    struct tp_pool_task task;
    if (!is_known_absent(device)) {
        submit(pool, device, &job, &task);
        if (await(pool, &task, error))
            return true;
    }
    if (is_known_absent(device))
        tp_error_set(error, TP_FAULT_NO_DEVICE, "%s", device->failure.detail);
    return false;
}

cJSON *tp_pool_describe(struct tp_pool *pool)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *working = cJSON_AddArrayToObject(json, "devices");
    cJSON *unavailable = cJSON_AddArrayToObject(json, "unavailable");
    pthread_mutex_lock(&pool->lock);
    TP_EACH (device, pool->devices) {
        struct tp_error error;
        if (tp_pool_try_device(pool, *device, &error)) {
            cJSON *entry = cJSON_Duplicate((*device)->description, true);
            cJSON_AddBoolToObject(entry, "default", device == pool->devices.items);
            cJSON_AddItemToArray(working, entry);
        } else {
            cJSON *entry = cJSON_CreateObject();
            tp_json_add_text(entry, "id", (*device)->id);
            tp_json_add_text(entry, "reason", error.detail);
            cJSON_AddItemToArray(unavailable, entry);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return json;
}

/* A device that has started. Never another than the one that was asked for. */
static struct tp_served_device *open_device(struct tp_pool *pool, const char *id,
                                            struct tp_error *error)
{
    struct tp_served_device *device = tp_pool_find_device(pool, id);
    if (device && tp_pool_try_device(pool, device, error))
        return device;
    if (!device)
        tp_error_set(error, TP_FAULT_NO_DEVICE, "there is no device \"%.100s\"", id);
    return NULL;
}

static void name_real_devices(struct tp_pool *pool, struct tp_error *error)
{
    struct tp_buffer ids = {0};
    cJSON *description = tp_pool_describe(pool);
    const cJSON *devices = tp_json_member(description, "devices");
    const cJSON *device = NULL;
    cJSON_ArrayForEach (device, devices)
        tp_buffer_list(&ids, tp_json_text(device, "id"));
    tp_error_set(error, TP_FAULT_NO_DEVICE, "%s; this daemon serves: %s", error->detail,
                 tp_buffer_text(&ids));
    cJSON_Delete(description);
    tp_buffer_finish(&ids);
}

bool tp_pool_run(struct tp_pool *pool, struct tp_job *job, struct tp_error *error)
{
    struct tp_pool_task task;
    bool answered = false;
    pthread_mutex_lock(&pool->lock);
    struct tp_served_device *device = open_device(pool, job->device, error);
    if (device) {
        job->warning = job->device ? NULL : pool->fallback_warning;
        job->device = device->id;
        submit(pool, device, job, &task);
        job->workers = device->supervisor_count;
        answered = await(pool, &task, error);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!device && error->fault == TP_FAULT_NO_DEVICE)
        name_real_devices(pool, error);
    return answered;
}

static int count_responsive(const struct tp_served_device *device)
{
    int count = 0;
    for (int i = 0; i < device->supervisor_count; i++)
        count += tp_supervisor_is_responsive(&device->supervisors[i]);
    return count;
}

bool tp_pool_is_ready(struct tp_pool *pool, const char *id, struct tp_error *error)
{
    pthread_mutex_lock(&pool->lock);
    const struct tp_served_device *device = open_device(pool, id, error);
    bool ready = device != NULL;
    if (ready && pool->stopping)
        ready = TP_FAIL(error, TP_FAULT_UNAVAILABLE, "the daemon is stopping");
    else if (ready && !count_responsive(device))
        ready = TP_FAIL(error, TP_FAULT_UNAVAILABLE, "no worker of %s responds", device->id);
    pthread_mutex_unlock(&pool->lock);
    return ready;
}

void tp_pool_measure(struct tp_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    TP_EACH (entry, pool->devices) {
        const struct tp_served_device *device = *entry;
        if (!device->description)
            continue;
        int busy = 0;
        for (int i = 0; i < device->supervisor_count; i++)
            busy += device->supervisors[i].busy;
        size_t waiting = tp_queue_length(device->queue, device, TP_LANE_BATCH) +
                         tp_queue_length(device->queue, device, TP_LANE_INTERACTIVE);
        const char *const *labels = TP_NAMES(device->id);
        tp_metrics_set(pool->metrics, TP_METRIC_QUEUE_LENGTH, labels, (double)waiting);
        tp_metrics_set(pool->metrics, TP_METRIC_WORKERS_READY, labels, count_responsive(device));
        tp_metrics_set(pool->metrics, TP_METRIC_WORKERS_BUSY, labels, busy);
        /* A counter that first appears at 1 shows no increase. */
        for (const char *const *reason = TP_NAMES("crash", "deadline", "context-lost", "abandoned");
             *reason; reason++)
            tp_metrics_add(pool->metrics, TP_METRIC_RESTARTS, TP_NAMES(device->id, *reason), 0);
    }
    pthread_mutex_unlock(&pool->lock);
}

static cJSON *create_worker_config(const struct tp_settings *settings, const struct tp_store *store)
{
    /* A private daemon's store is gone at its end, but its compiled shaders should stay. */
    char *cache = tp_user_folder("XDG_CACHE_HOME", ".cache");
    /* Mesa 22 would load code compiled for another vector width, and corrupt its heap. */
    const char *width = getenv("LP_NATIVE_VECTOR_WIDTH");
    char *shader_cache =
        tp_format("%s/shaders%s", cache ? cache : tp_store_data_folder(store), width ? width : "");
    /* It holds clients' shaders. Without it, they are just not cached. */
    struct tp_error ignored;
    tp_folder_prepare_private(shader_cache, &ignored);
    char *figure_cache = tp_format("%s/figures", cache ? cache : tp_store_data_folder(store));
    tp_folder_prepare_private(figure_cache, &ignored);
    cJSON *config = cJSON_CreateObject();
    tp_json_add_text(config, "assets", tp_store_asset_folder(store));
    tp_json_add_text(config, "shader_cache", shader_cache);
    tp_json_add_text(config, "figure_cache", figure_cache);
    tp_json_add_text(config, "compilers", tp_compilers_folder());
    cJSON_AddNumberToObject(config, "memory_mib", settings->worker_mib);
    cJSON_AddNumberToObject(config, "cache_mib", settings->cache_mib);
    cJSON *paths = cJSON_AddArrayToObject(config, "driver_paths");
    TP_EACH (path, settings->driver_paths)
        cJSON_AddItemToArray(paths, tp_json_create_text(*path));
    free(figure_cache);
    free(shader_cache);
    free(cache);
    return config;
}

struct tp_pool *tp_pool_create(const struct tp_settings *settings, const struct tp_store *store,
                               struct tp_metrics *metrics, struct tp_error *error)
{
    struct tp_pool *pool = TP_NEW(struct tp_pool);
    *pool = (struct tp_pool){
        .settings = settings,
        .metrics = metrics,
        .worker_config = create_worker_config(settings, store),
        .cancel = eventfd(0, EFD_CLOEXEC),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .software_queue.limit = (size_t)settings->queue_length,
    };
    pthread_mutex_lock(&pool->lock);
    bool opened = tp_pool_add_devices(pool, error);
    pthread_mutex_unlock(&pool->lock);
    if (opened)
        return pool;
    tp_pool_destroy(pool);
    return NULL;
}

/* Returns whether any supervisor still has work in hand. */
static bool wake_supervisors(struct tp_pool *pool)
{
    bool busy = false;
    TP_EACH (device, pool->devices) {
        for (int i = 0; i < (*device)->supervisor_count; i++) {
            pthread_cond_signal(&(*device)->supervisors[i].wake);
            busy |= (*device)->supervisors[i].busy;
        }
    }
    return busy;
}

void tp_pool_drain(struct tp_pool *pool, double seconds)
{
    double end = tp_clock_ms() + seconds * 1000;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    while (wake_supervisors(pool) && tp_clock_ms() < end)
        tp_pool_wait(pool, &never, tp_clock_ms() + CLIENT_CHECK_MS);
    pthread_mutex_unlock(&pool->lock);

    eventfd_write(pool->cancel, 1);
    TP_EACH (device, pool->devices) {
        for (int i = 0; i < (*device)->supervisor_count; i++)
            tp_supervisor_join(&(*device)->supervisors[i]);
    }
}

void tp_pool_destroy(struct tp_pool *pool)
{
    if (!pool)
        return;
    tp_pool_drain(pool, 0);
    TP_EACH (device, pool->devices) {
        tp_queue_finish(&(*device)->own_queue);
        cJSON_Delete((*device)->description);
        free((*device)->supervisors);
        free((*device)->id);
        free(*device);
    }
    free(pool->devices.items);
    tp_queue_finish(&pool->software_queue);
    tp_strings_finish(&pool->found_ids);
    free(pool->fallback_warning);
    cJSON_Delete(pool->worker_config);
    close(pool->cancel);
    free(pool);
}
