#include "harness/diff/verdict_json.h"

#include <sys/param.h>

#include "common/json.h"

enum {
    DECIMALS = 8
};

static cJSON *rectangle_to_json(struct tp_rectangle rectangle)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "x", rectangle.x);
    cJSON_AddNumberToObject(json, "y", rectangle.y);
    cJSON_AddNumberToObject(json, "width", rectangle.width);
    cJSON_AddNumberToObject(json, "height", rectangle.height);
    return json;
}

static void add_measurements(cJSON *json, const struct tp_verdict *verdict, cJSON *failed)
{
    cJSON *flip = cJSON_AddObjectToObject(json, "flip");
    tp_json_add_rounded(flip, "mean", verdict->flip_mean, DECIMALS);
    tp_json_add_rounded(flip, "max", verdict->flip_max, DECIMALS);
    cJSON_AddNumberToObject(json, "different_pixels", (double)verdict->different_pixels);
    cJSON_AddNumberToObject(json, "changed_pixels", (double)verdict->changed_pixels);

    cJSON *rules = cJSON_AddObjectToObject(json, "rules");
    for (int rule = 0; rule < TP_RULE_COUNT; rule++) {
        const struct tp_reading *reading = &verdict->readings[rule];
        cJSON *entry = cJSON_AddObjectToObject(rules, tp_rule_names[rule]);
        cJSON_AddBoolToObject(entry, "pass", tp_reading_holds(reading));
        tp_json_add_rounded(entry, "value", reading->value, DECIMALS);
        cJSON_AddNumberToObject(entry, "limit", reading->limit);
        if (reading->where.width)
            cJSON_AddItemToObject(entry, "where", rectangle_to_json(reading->where));
        if (!tp_reading_holds(reading))
            cJSON_AddItemToArray(failed, cJSON_CreateString(tp_rule_names[rule]));
    }
}

cJSON *tp_verdict_to_json(const struct tp_verdict *verdict)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "pass", verdict->pass);
    cJSON_AddBoolToObject(json, "identical", tp_verdict_is_identical(verdict));
    char *summary = tp_verdict_describe(verdict);
    cJSON_AddStringToObject(json, "summary", summary);
    free(summary);
    cJSON *failed = cJSON_AddArrayToObject(json, "failed");
    cJSON_AddItemToObject(json, "golden_size", cJSON_CreateIntArray(verdict->golden_size, 2));
    cJSON_AddItemToObject(json, "actual_size", cJSON_CreateIntArray(verdict->actual_size, 2));
    if (verdict->same_size)
        add_measurements(json, verdict, failed);
    else
        cJSON_AddItemToArray(failed, cJSON_CreateString("size"));

    cJSON_AddNumberToObject(json, "rounding", verdict->rounding);
    cJSON_AddNumberToObject(json, "edges", verdict->edges);
    cJSON *masks = cJSON_AddArrayToObject(json, "masks");
    TP_EACH (mask, verdict->masks)
        cJSON_AddItemToArray(masks, rectangle_to_json(*mask));
    return json;
}

static struct tp_rectangle rectangle_from_json(const cJSON *json)
{
    return (struct tp_rectangle){tp_json_integer(json, "x"), tp_json_integer(json, "y"),
                                 tp_json_integer(json, "width"), tp_json_integer(json, "height")};
}

static void read_size(const cJSON *json, int size[2])
{
    for (int axis = 0; axis < 2; axis++) {
        const cJSON *side = cJSON_GetArrayItem(json, axis);
        size[axis] = side ? side->valueint : 0;
    }
}

struct tp_verdict tp_verdict_from_json(const cJSON *json, struct tp_arena *arena)
{
    const cJSON *flip = tp_json_member(json, "flip");
    const cJSON *rules = tp_json_member(json, "rules");
    struct tp_verdict verdict = {
        .pass = tp_json_flag(json, "pass"),
        .same_size = rules,
        .flip_mean = tp_json_number(flip, "mean"),
        .flip_max = tp_json_number(flip, "max"),
        .different_pixels = (size_t)MAX(tp_json_integer(json, "different_pixels"), 0),
        .changed_pixels = (size_t)MAX(tp_json_integer(json, "changed_pixels"), 0),
        .rounding = tp_json_integer(json, "rounding"),
        .edges = tp_json_integer(json, "edges"),
    };
    read_size(tp_json_member(json, "golden_size"), verdict.golden_size);
    read_size(tp_json_member(json, "actual_size"), verdict.actual_size);
    for (int rule = 0; rule < TP_RULE_COUNT; rule++) {
        const cJSON *entry = tp_json_member(rules, tp_rule_names[rule]);
        verdict.readings[rule] =
            (struct tp_reading){tp_json_number(entry, "value"), tp_json_number(entry, "limit"),
                                rectangle_from_json(tp_json_member(entry, "where"))};
    }
    const cJSON *mask = NULL;
    cJSON_ArrayForEach (mask, tp_json_member(json, "masks"))
        TP_PUSH(verdict.masks, rectangle_from_json(mask));
    tp_arena_adopt(arena, verdict.masks.items);
    return verdict;
}
