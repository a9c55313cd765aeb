/* `tidepool devices`: what a daemon can render on. */
#include <string.h>
#include <sys/param.h>

#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/client.h"

struct options {
    bool json;
};

static const struct options defaults = {0};

static const struct tp_option options[] = {
    {"json", "", "Print the daemon's reply, with each device's capabilities", TP_OPTION_FLAG,
     offsetof(struct options, json)},
    {0},
};

#define ROW_FORMAT "%c %-*s %-11s %-11s %-16s %s%s%s\n"

static int id_width(const cJSON *reply)
{
    size_t width = strlen("device");
    for (const char *const *list = TP_NAMES("devices", "unavailable"); *list; list++) {
        const cJSON *device = NULL;
        cJSON_ArrayForEach (device, tp_json_member(reply, *list))
            width = MAX(width, strlen(tp_json_text(device, "id")));
    }
    return (int)width + 1;
}

static void print_device(const cJSON *device, int width)
{
    struct tp_buffer tiers = {0};
    const cJSON *tier = NULL;
    cJSON_ArrayForEach (tier, tp_json_member(device, "tiers")) {
        if (cJSON_IsString(tier))
            tp_buffer_list(&tiers, tier->valuestring);
    }
    printf(ROW_FORMAT, tp_json_flag(device, "default") ? '*' : ' ', width,
           tp_json_text(device, "id"), tp_json_flag(device, "software") ? "software" : "hardware",
           tp_json_text(device, "clock"), tp_buffer_text(&tiers), tp_json_text(device, "renderer"),
           ", ", tp_json_text(device, "version"));
    tp_buffer_finish(&tiers);
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct options *given = call->options;
    struct tp_error error;
    struct tp_client *client = tp_client_create(call->farm);
    cJSON *reply = tp_client_get(client, "/v1/devices", NULL, &error);
    tp_client_destroy(client);
    if (!reply)
        return tp_complain(&error);
    if (given->json) {
        tp_print_json(reply);
    } else {
        int width = id_width(reply);
        printf(ROW_FORMAT, ' ', width, "device", "kind", "clock", "tiers", "driver", "", "");
        const cJSON *device = NULL;
        cJSON_ArrayForEach (device, tp_json_member(reply, "devices"))
            print_device(device, width);
        cJSON_ArrayForEach (device, tp_json_member(reply, "unavailable")) {
            printf("  %-*s unavailable %s\n", width, tp_json_text(device, "id"),
                   tp_json_text(device, "reason"));
        }
        printf("* is the default on %s\n", tp_json_text(reply, "machine"));
    }
    cJSON_Delete(reply);
    return TP_EXIT_PASSED;
}

const struct tp_command tp_devices_command = {
    .name = "devices",
    .usage = "",
    .summary = "List the devices that a daemon can render on",
    .options = options,
    TP_DEFAULTS(defaults),
    .shared = TP_TAKES_SERVER,
    .run = run,
};
