/* `tidepool doctor`: whether a device's pictures and timings can be trusted. */
#include <string.h>
#include <strings.h>

#include "common/json.h"
#include "common/version.h"
#include "harness/command.h"
#include "harness/doctor/exam.h"
#include "harness/outputs.h"
#include "renderer/gpu/device.h"

#define FORMAT_NAME "tidepool-doctor"
#define REFERENCE "llvmpipe"

static const struct tp_output_kind report_kind = {"a report of `tidepool doctor`", TP_NAMES("{"),
                                                  FORMAT_NAME};

struct options {
    const char *out;
};

static const struct options defaults = {"doctor.json"};

static const struct tp_option options[] = {
    {"out", "FILE", "Where to write the report (doctor.json)", TP_OPTION_TEXT,
     offsetof(struct options, out)},
    {0},
};

static const cJSON *find_device(const cJSON *listing, const char *list, const char *id)
{
    const cJSON *device = NULL;
    cJSON_ArrayForEach (device, tp_json_member(listing, list)) {
        if (strcasecmp(tp_json_text(device, "id"), id) == 0)
            return device;
    }
    return NULL;
}

/* Every GPU, working or not, and the default device. */
static void choose_devices(const cJSON *listing, struct tp_strings *ids)
{
    for (const char *const *list = TP_NAMES("devices", "unavailable"); *list; list++) {
        const cJSON *device = NULL;
        cJSON_ArrayForEach (device, tp_json_member(listing, *list)) {
            const char *id = tp_json_text(device, "id");
            if (tp_starts_with(id, TP_GPU_ID_PREFIX) || tp_json_flag(device, "default"))
                tp_strings_add(ids, "%s", id);
        }
    }
}

/* Adds the device to the report, and returns whether it has a fault. */
static bool examine(struct tp_client *client, const cJSON *listing, const char *id, cJSON *report)
{
    const cJSON *working = find_device(listing, "devices", id);
    const cJSON *device = working ? working : find_device(listing, "unavailable", id);
    cJSON *entry = cJSON_Duplicate(device, true);
    cJSON_AddItemToArray(tp_json_member(report, "devices"), entry);
    const cJSON *reference = find_device(listing, "devices", REFERENCE);
    struct tp_exam exam = {client, device, reference && reference != device ? REFERENCE : NULL,
                           cJSON_AddArrayToObject(entry, "findings"), .check = "device"};
    printf("%s\n", tp_json_text(device, "id"));
    if (!working) {
        tp_exam_note(&exam, TP_FINDING_FAULT, "%s", tp_json_text(device, "reason"));
        return true;
    }
    bool software = tp_json_flag(device, "software");
    tp_exam_note(&exam, software ? TP_FINDING_NOTE : TP_FINDING_GOOD, "%s, %s%s",
                 tp_json_text(device, "renderer"), tp_json_text(device, "version"),
                 software ? "; it is software, not a GPU" : "");
    tp_exam_run(&exam);
    return exam.faulty;
}

static enum tp_exit examine_all(struct tp_client *client, const cJSON *listing,
                                const struct tp_strings *ids, const char *out)
{
    struct tp_error error;
    TP_EACH (id, *ids) {
        if (!find_device(listing, "devices", *id) && !find_device(listing, "unavailable", *id)) {
            tp_error_set(&error, TP_FAULT_NO_DEVICE,
                         "there is no device \"%.100s\"; `tidepool devices` lists them", *id);
            return tp_complain(&error);
        }
    }
    cJSON *report = cJSON_CreateObject();
    tp_json_add_text(report, "format", FORMAT_NAME);
    cJSON_AddNumberToObject(report, "version", 1);
    tp_json_add_text(report, "tidepool", TP_VERSION);
    cJSON_AddArrayToObject(report, "devices");
    bool faulty = false;
    TP_EACH (id, *ids)
        faulty |= examine(client, listing, *id, report);
    bool written = tp_json_write_file(out, report, &error);
    cJSON_Delete(report);
    if (!written)
        return tp_complain(&error);
    printf("%s; report: %s\n", faulty ? "faults found" : "no fault found", out);
    return faulty ? TP_EXIT_DIFFERENT : TP_EXIT_PASSED;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct options *given = call->options;
    struct tp_error error;
    if (!tp_output_check(given->out, &report_kind, &error))
        return tp_complain(&error);
    struct tp_client *client = tp_client_create(call->farm);
    cJSON *listing = tp_client_get(client, "/v1/devices", NULL, &error);
    struct tp_strings chosen = {0};
    choose_devices(listing, &chosen);
    const struct tp_strings *ids = call->shared.devices.count ? &call->shared.devices : &chosen;
    enum tp_exit status =
        listing ? examine_all(client, listing, ids, given->out) : tp_complain(&error);
    tp_strings_finish(&chosen);
    cJSON_Delete(listing);
    tp_client_destroy(client);
    return status;
}

const struct tp_command tp_doctor_command = {
    .name = "doctor",
    .usage = "",
    .summary = "Check a device's picture, precision, timers and tiers",
    .description = "Without --device, it checks every GPU and the default device. It exits 1 if it "
                   "finds a fault.",
    .options = options,
    TP_DEFAULTS(defaults),
    .shared = TP_TAKES_SERVER | TP_TAKES_DEVICES,
    .run = run,
};
