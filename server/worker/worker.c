#include "server/worker/worker.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "common/json.h"
#include "renderer/gpu/device.h"
#include "renderer/renderer.h"
#include "server/worker/confine.h"
#include "server/worker/heap.h"
#include "server/worker/message.h"
#include "server/worker/self_test.h"

/* Takes over `reply`, which is a result or a problem. False if the worker should end. */
static bool answer(const struct tp_renderer *renderer, bool succeeded, cJSON *reply,
                   struct tp_bytes image)
{
    struct tp_message message = {TP_MESSAGE_ANSWER, cJSON_CreateObject(), image};
    bool usable = renderer && tp_renderer_is_usable(renderer);
    cJSON_AddItemToObject(message.json, succeeded ? "result" : "problem", reply);
    cJSON_AddBoolToObject(message.json, "usable", usable);
    if (usable)
        cJSON_AddItemToObject(message.json, "stats", tp_renderer_stats(renderer));
    struct tp_error error;
    bool sent = tp_message_send(TP_WORKER_SOCKET, &message, &error);
    if (!sent && error.fault != TP_FAULT_CRASH)
        fprintf(stderr, "tidepoold: worker: %s\n", error.detail);
    tp_message_finish(&message);
    return sent && (renderer ? usable : succeeded);
}

static bool refuse(const struct tp_error *error)
{
    return answer(NULL, false, tp_error_to_problem(error), (struct tp_bytes){0});
}

static bool configure(const cJSON *config)
{
    struct tp_error error;
    if (!tp_confine(config, &error))
        return refuse(&error);
    struct tp_strings ids = {0};
    if (tp_json_flag(config, "list_devices"))
        tp_devices_list(&ids);
    cJSON *reply = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(reply, "devices");
    TP_EACH (id, ids)
        cJSON_AddItemToArray(list, tp_json_create_text(*id));
    tp_strings_finish(&ids);
    return answer(NULL, true, reply, (struct tp_bytes){0});
}

static struct tp_renderer *create_renderer(const cJSON *config, const char *device,
                                           struct tp_error *error)
{
    size_t cache_bytes = (size_t)tp_json_integer(config, "cache_mib") << 20;
    struct tp_heap_reserve reserve = {0};
    if (tp_json_flag(config, "is_awaited"))
        tp_heap_reserve_start(&reserve);
    struct tp_renderer *renderer =
        tp_renderer_create(device, tp_json_text(config, "assets"), cache_bytes, error);
    if (renderer)
        tp_renderer_cache_figures(renderer, tp_json_text(config, "figure_cache"));
    bool works = renderer && tp_self_test(renderer, error);
    tp_heap_reserve_finish(&reserve);
    if (works || !renderer)
        return renderer;
    tp_error_prefix(error, "cannot use the device %s", device);
    tp_renderer_destroy(renderer);
    return NULL;
}

/* Opens the device that the next message names. NULL if the worker should end. */
static struct tp_renderer *open_device(const cJSON *config)
{
    struct tp_error error;
    struct tp_message message = {0};
    if (!tp_message_receive(TP_WORKER_SOCKET, &message, &error))
        return NULL;
    struct tp_renderer *renderer =
        create_renderer(config, tp_json_text(message.json, "device"), &error);
    tp_message_finish(&message);
    if (renderer)
        answer(renderer, true, tp_renderer_describe(renderer), (struct tp_bytes){0});
    else
        refuse(&error);
    return renderer;
}

static bool serve_one(struct tp_renderer *renderer, struct tp_buffer *image)
{
    struct tp_error error;
    struct tp_message message = {0};
    if (!tp_message_receive(TP_WORKER_SOCKET, &message, &error))
        return false;
    struct tp_request request = {.scene = message.payload, .query = message.json};
    cJSON *reply = NULL;
    bool succeeded = true;
    tp_buffer_truncate(image, 0);
    if (message.kind == TP_MESSAGE_RENDER)
        succeeded = tp_renderer_render(renderer, &request, image, &reply);
    else if (message.kind == TP_MESSAGE_PROFILE)
        succeeded = tp_renderer_profile(renderer, &request, &reply);
    else if (message.kind == TP_MESSAGE_INSPECT)
        succeeded = tp_renderer_inspect(renderer, &request, &reply);
    else if (message.kind == TP_MESSAGE_COST)
        succeeded = tp_renderer_cost(renderer, &request, &reply);
    else
        reply = cJSON_CreateObject();
    tp_message_finish(&message);
    return answer(renderer, succeeded, reply, tp_buffer_bytes(image));
}

int tp_worker_main(void)
{
    /* A worker that is stuck in a shader would never notice its socket close. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "tidepool-worker");
    tp_heap_keep_freed();

    struct tp_error error;
    struct tp_message config = {0};
    if (!tp_message_receive(TP_WORKER_SOCKET, &config, &error))
        return EXIT_FAILURE;
    struct tp_renderer *renderer = configure(config.json) ? open_device(config.json) : NULL;
    struct tp_buffer image = {0};
    for (bool serving = renderer; serving;)
        serving = serve_one(renderer, &image);

    tp_buffer_finish(&image);
    tp_renderer_destroy(renderer);
    tp_message_finish(&config);
    return EXIT_SUCCESS;
}
