/* Which devices a pool serves, which is the default, and which share a queue. */
#include <string.h>

#include "common/json.h"
#include "renderer/gpu/device.h"
#include "server/log.h"
#include "server/pool/internal.h"

static bool is_listed_as_gpu(const struct tp_served_device *device)
{
    return tp_starts_with(device->id, TP_GPU_ID_PREFIX);
}

static bool is_software(const struct tp_served_device *device)
{
    if (device->description)
        return tp_json_flag(device->description, "software");
    return device->id && !is_listed_as_gpu(device);
}

/* Software devices share the CPU, hence one queue. With two workers, one can encode and prepare on
 * a single core while the other rasterises. A GPU has one worker, so that its timings stay true. */
void tp_pool_settle_queue(struct tp_pool *pool, struct tp_served_device *device)
{
    const struct tp_queue *own = &device->own_queue;
    if (!is_software(device) || own->running || tp_queue_length(own, device, TP_LANE_BATCH) ||
        tp_queue_length(own, device, TP_LANE_INTERACTIVE))
        return;
    device->queue = &pool->software_queue;
    device->supervisor_count = pool->settings->workers;
}

static struct tp_served_device *add_device(struct tp_pool *pool, const char *id)
{
    struct tp_served_device *device = TP_NEW(struct tp_served_device);
    *device = (struct tp_served_device){
        .id = id ? tp_format("%s", id) : NULL,
        .queue = &device->own_queue,
        .own_queue.limit = pool->software_queue.limit,
        .supervisors = tp_alloc((size_t)pool->settings->workers, sizeof(*device->supervisors)),
        .supervisor_count = 1,
    };
    for (int i = 0; i < pool->settings->workers; i++) {
        device->supervisors[i] = (struct tp_supervisor){
            .pool = pool, .device = device, .number = i, .wake = PTHREAD_COND_INITIALIZER};
    }
    TP_PUSH(pool->devices, device);
    return device;
}

struct tp_served_device *tp_pool_find_device(const struct tp_pool *pool, const char *id)
{
    TP_EACH (device, pool->devices) {
        if (!id || strcasecmp((*device)->id, id) == 0)
            return *device;
    }
    return NULL;
}

/* The first that works. Software behind a render node comes last: under its own name it has the
 * same id on every machine. */
static struct tp_served_device **find_default(struct tp_pool *pool)
{
    struct tp_served_device **last_resort = NULL;
    TP_EACH (device, pool->devices) {
        struct tp_error error;
        if (!tp_pool_try_device(pool, *device, &error))
            tp_log_event("device-down", TP_NAMES("device", (*device)->id, "detail", error.detail));
        else if (!is_listed_as_gpu(*device) || !is_software(*device))
            return device;
        else if (!last_resort)
            last_resort = device;
    }
    return last_resort;
}

/* Software must never pass unnoticed for the machine's GPU. */
static void note_fallback(struct tp_pool *pool)
{
    const struct tp_served_device *chosen = pool->devices.items[0];
    TP_EACH (device, pool->devices) {
        if (is_software(chosen) && is_listed_as_gpu(*device) && !(*device)->description) {
            pool->fallback_warning = tp_format("%s, so the default is %s, which is software",
                                               (*device)->failure.detail, chosen->id);
            return;
        }
    }
}

/* Only a worker may start EGL, so it is the first one that says which devices there are. */
static bool discover_devices(struct tp_pool *pool, struct tp_error *error)
{
    if (!tp_pool_try_device(pool, add_device(pool, NULL), error) && !pool->found_ids.count)
        return false;
    TP_EACH (id, pool->found_ids) {
        if (!tp_pool_find_device(pool, *id))
            add_device(pool, *id);
    }
    struct tp_served_device **place = find_default(pool);
    if (!place)
        return TP_FAIL(error, TP_FAULT_NO_DEVICE, "no device works; %s", error->detail);
    struct tp_served_device *chosen = *place;
    for (; place > pool->devices.items; place--)
        place[0] = place[-1];
    *place = chosen;
    note_fallback(pool);
    return true;
}

bool tp_pool_add_devices(struct tp_pool *pool, struct tp_error *error)
{
    TP_EACH (id, pool->settings->devices) {
        if (!tp_pool_try_device(pool, add_device(pool, *id), error))
            return false;
    }
    return pool->devices.count || discover_devices(pool, error);
}
