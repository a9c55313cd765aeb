#include "harness/lab/profile.h"

#include <string.h>

#include "common/json.h"

cJSON *tp_profile_take(struct tp_client *client, struct tp_scene_file *scene, const cJSON *query,
                       struct tp_timings *timings, struct tp_error *error)
{
    cJSON *reply = tp_client_profile(client, scene, query, error);
    if (!reply)
        return NULL;
    if (tp_timings_parse(reply, timings, error) &&
        (timings->frame.ms.count || TP_REJECT(error, "it has no frames")))
        return reply;
    tp_error_prefix(error, "the server's reply is not a profile");
    error->fault = TP_FAULT_INTERNAL;
    tp_timings_finish(timings);
    cJSON_Delete(reply);
    return NULL;
}

bool tp_same_origin(const cJSON *first, const cJSON *second)
{
    return strcmp(tp_json_text(first, "machine"), tp_json_text(second, "machine")) == 0 &&
           cJSON_Compare(tp_json_member(first, "device"), tp_json_member(second, "device"), true);
}

void tp_copy_members(const cJSON *from, const char *const *keys, cJSON *to)
{
    for (; *keys; keys++) {
        const cJSON *member = tp_json_member(from, *keys);
        if (member)
            tp_json_set(to, *keys, cJSON_Duplicate(member, true));
    }
}
