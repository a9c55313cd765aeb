#include "harness/lab/timings.h"

#include <math.h>
#include <string.h>

#include "common/json.h"

static const double longest_ms = 1e9;
static const double steps_per_ms = 1e4; /* finer digits are noise, and would double a file's size */

struct tp_series *tp_timings_find(const struct tp_timings *timings, const char *pass)
{
    TP_EACH (series, timings->passes) {
        if (strcmp(series->name, pass) == 0)
            return series;
    }
    return NULL;
}

static void pad(struct tp_samples *samples, size_t count)
{
    while (samples->count < count)
        TP_PUSH(*samples, 0);
}

static bool parse_samples(const cJSON *owner, const char *key, struct tp_samples *samples,
                          struct tp_error *error)
{
    const cJSON *list = tp_json_member(owner, key);
    bool valid = cJSON_IsArray(list);
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        double ms = cJSON_GetNumberValue(item);
        valid = valid && ms >= 0 && ms <= longest_ms;
        TP_PUSH(*samples, round(ms * steps_per_ms) / steps_per_ms);
    }
    return valid || TP_REJECT(error, "\"%s\" must be a list of times in milliseconds", key);
}

static bool parse_pass(const cJSON *json, struct tp_timings *timings, struct tp_error *error)
{
    const char *name = tp_json_text(json, "name");
    if (!*name || tp_timings_find(timings, name))
        return TP_REJECT(error, "each pass needs a name of its own");
    struct tp_series pass = {tp_format("%s", name), tp_json_flag(json, "cached"),
                             tp_json_number(json, "draws"), tp_json_number(json, "triangles")};
    bool parsed = parse_samples(json, "samples_ms", &pass.ms, error);
    if (parsed && pass.ms.count != timings->frame.ms.count)
        parsed = TP_REJECT(error, "the pass \"%s\" must have a sample for each frame", name);
    TP_PUSH(timings->passes, pass);
    return parsed;
}

bool tp_timings_parse(const cJSON *json, struct tp_timings *timings, struct tp_error *error)
{
    timings->frame.name = tp_format("frame");
    if (!parse_samples(json, "frame_ms", &timings->frame.ms, error))
        return false;
    const cJSON *passes = tp_json_member(json, "passes");
    if (!cJSON_IsArray(passes) || cJSON_GetArraySize(passes) > TP_MAX_TIMED_PASSES)
        return TP_REJECT(error, "\"passes\" must be a list of at most %d", TP_MAX_TIMED_PASSES);
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, passes) {
        if (!parse_pass(pass, timings, error))
            return false;
    }
    return true;
}

static void write_samples(const struct tp_samples *samples, cJSON *owner, const char *key)
{
    cJSON *list = cJSON_AddArrayToObject(owner, key);
    TP_EACH (ms, *samples)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(*ms));
}

void tp_timings_write(const struct tp_timings *timings, cJSON *json)
{
    write_samples(&timings->frame.ms, json, "frame_ms");
    cJSON *passes = cJSON_AddArrayToObject(json, "passes");
    TP_EACH (pass, timings->passes) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "name", pass->name);
        cJSON_AddBoolToObject(item, "cached", pass->cached);
        cJSON_AddNumberToObject(item, "draws", pass->draws);
        cJSON_AddNumberToObject(item, "triangles", pass->triangles);
        write_samples(&pass->ms, item, "samples_ms");
        cJSON_AddItemToArray(passes, item);
    }
}

static void finish_series(struct tp_series *series)
{
    free(series->name);
    free(series->ms.items);
}

void tp_timings_finish(struct tp_timings *timings)
{
    finish_series(&timings->frame);
    TP_EACH (pass, timings->passes)
        finish_series(pass);
    free(timings->passes.items);
    *timings = (struct tp_timings){0};
}

static void append_series(struct tp_series *series, const struct tp_series *more, size_t start)
{
    if (!series->name) {
        *series = *more;
        series->name = tp_format("%s", more->name);
        series->ms = (struct tp_samples){0};
    }
    pad(&series->ms, start);
    TP_EACH (ms, more->ms)
        TP_PUSH(series->ms, *ms);
}

void tp_timings_append(struct tp_timings *timings, const struct tp_timings *more)
{
    size_t start = timings->frame.ms.count;
    append_series(&timings->frame, &more->frame, start);
    TP_EACH (pass, more->passes) {
        struct tp_series *known = tp_timings_find(timings, pass->name);
        struct tp_series added = {0};
        append_series(known ? known : &added, pass, start);
        if (!known)
            TP_PUSH(timings->passes, added);
    }
    TP_EACH (pass, timings->passes)
        pad(&pass->ms, timings->frame.ms.count);
}

static void keep_best(struct tp_samples *samples)
{
    if (samples->count) {
        samples->items[0] = tp_quantile(samples, 0);
        samples->count = 1;
    }
}

void tp_timings_keep_best(struct tp_timings *timings)
{
    keep_best(&timings->frame.ms);
    TP_EACH (pass, timings->passes)
        keep_best(&pass->ms);
}
