#include "harness/lab/profile.h"

#include "common/json.h"

static cJSON *create_query(const struct tp_profile_request *request)
{
    cJSON *query = cJSON_CreateObject();
    tp_query_set_text(query, "tier", request->tier);
    tp_query_set_text(query, "device", request->device);
    if (request->width) {
        cJSON_AddNumberToObject(query, "width", request->width);
        cJSON_AddNumberToObject(query, "height", request->height);
    }
    cJSON_AddNumberToObject(query, "frames", request->frames);
    cJSON_AddNumberToObject(query, "warmup", request->warmup);
    cJSON_AddNumberToObject(query, "step", request->step);
    cJSON_AddBoolToObject(query, "cold", request->cold);
    cJSON_AddBoolToObject(query, "cpu_time", request->cpu_time);
    return query;
}

struct tp_frame_facts tp_frame_facts_parse(const cJSON *json)
{
    struct tp_frame_facts facts = {
        .time = tp_json_number_or_nan(json, "time"),
        .budget_ms = tp_json_number_or_nan(json, "budget_ms"),
        .target_bytes = tp_json_number_or_nan(json, "target_bytes"),
    };
    const cJSON *warnings = tp_json_member(json, "warnings");
    const cJSON *warning = NULL;
    cJSON_ArrayForEach (warning, warnings) {
        if (cJSON_IsString(warning))
            TP_PUSH(facts.warnings, tp_format("%s", warning->valuestring));
    }
    return facts;
}

void tp_frame_facts_write(const struct tp_frame_facts *facts, cJSON *json)
{
    tp_json_add_known_number(json, "time", facts->time);
    tp_json_add_known_number(json, "budget_ms", facts->budget_ms);
    tp_json_add_known_number(json, "target_bytes", facts->target_bytes);
    cJSON *warnings = cJSON_AddArrayToObject(json, "warnings");
    TP_EACH (warning, facts->warnings)
        cJSON_AddItemToArray(warnings, tp_json_create_text(*warning));
}

bool tp_profile_take(struct tp_client *client, struct tp_scene_file *scene,
                     const struct tp_profile_request *request, struct tp_timed_profile *profile,
                     struct tp_error *error)
{
    cJSON *query = create_query(request);
    cJSON *reply = tp_client_profile(client, scene, query, error);
    cJSON_Delete(query);
    if (!reply)
        return false;
    *profile = (struct tp_timed_profile){
        .conditions = tp_conditions_parse(reply),
        .frame = tp_frame_facts_parse(reply),
        .host = tp_host_state_parse(tp_json_member(reply, "host")),
        .dropped = tp_json_integer(reply, "dropped"),
    };
    bool parsed = tp_timings_parse(reply, &profile->timings, error) &&
                  (profile->timings.frame.ms.count || TP_REJECT(error, "it has no frames"));
    cJSON_Delete(reply);
    if (!parsed) {
        tp_error_prefix(error, "the server's reply is not a profile");
        error->fault = TP_FAULT_INTERNAL;
        tp_timed_profile_finish(profile);
    }
    return parsed;
}

void tp_timed_profile_finish(struct tp_timed_profile *profile)
{
    tp_conditions_finish(&profile->conditions);
    tp_strings_finish(&profile->frame.warnings);
    tp_host_state_finish(&profile->host);
    tp_timings_finish(&profile->timings);
}

/* The sensors are on the machine that renders, so this asks it for the smallest profile there is.
 */
double tp_read_thermometer(struct tp_client *client, const char *device)
{
    static const char scene[] = "{\"size\": [1, 1]}";
    cJSON *query = create_query(&(struct tp_profile_request){"low", device, .frames = 1});
    struct tp_api_call call = {"POST", "/v1/profile", query, {scene, sizeof(scene) - 1}};
    struct tp_buffer text = {0};
    struct tp_error ignored;
    cJSON *reply = tp_client_call(client, &call, &text, &ignored) ? cJSON_Parse(text.data) : NULL;
    struct tp_host_state host = tp_host_state_parse(tp_json_member(reply, "host"));
    double celsius = tp_host_temperature(&host);
    tp_host_state_finish(&host);
    cJSON_Delete(reply);
    tp_buffer_finish(&text);
    cJSON_Delete(query);
    return celsius;
}
