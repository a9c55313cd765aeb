#include "server/worker/worker.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "common/json.h"
#include "renderer/gpu/device.h"
#include "renderer/renderer.h"
#include "server/worker/confine.h"
#include "server/worker/message.h"

/* Takes over `reply`, which is a result or a problem. */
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
    return sent && usable;
}

static cJSON *introduce(const struct tp_renderer *renderer, bool with_device_list)
{
    struct tp_strings ids = {0};
    if (with_device_list)
        tp_devices_list(&ids);
    cJSON *introduction = cJSON_CreateObject();
    cJSON_AddItemToObject(introduction, "device", tp_renderer_describe(renderer));
    cJSON *list = cJSON_AddArrayToObject(introduction, "devices");
    TP_EACH (id, ids)
        cJSON_AddItemToArray(list, tp_json_create_text(*id));
    tp_strings_finish(&ids);
    return introduction;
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

    struct tp_error error;
    struct tp_message config = {0};
    if (!tp_message_receive(TP_WORKER_SOCKET, &config, &error))
        return EXIT_FAILURE;
    const char *device = cJSON_GetStringValue(tp_json_member(config.json, "device"));
    const char *assets = tp_json_text(config.json, "assets");
    size_t cache_bytes = (size_t)tp_json_integer(config.json, "cache_mib") << 20;
    struct tp_renderer *renderer = NULL;
    if (tp_confine(config.json, &error))
        renderer = tp_renderer_create(device, assets, cache_bytes, &error);

    cJSON *reply = renderer ? introduce(renderer, !device) : tp_error_to_problem(&error);
    struct tp_buffer image = {0};
    bool serving = answer(renderer, renderer, reply, tp_buffer_bytes(&image));
    while (serving)
        serving = serve_one(renderer, &image);

    tp_buffer_finish(&image);
    tp_renderer_destroy(renderer);
    tp_message_finish(&config);
    return EXIT_SUCCESS;
}
