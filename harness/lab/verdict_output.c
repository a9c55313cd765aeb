#include "harness/lab/verdict_output.h"

#include <math.h>

#include "common/json.h"

static cJSON *change_to_json(const struct tp_change *change)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", change->name);
    cJSON_AddStringToObject(json, "verdict", tp_speed_name(change->verdict));
    tp_json_add_rounded(json, "ratio", change->ratio, 4);
    tp_json_add_rounded(json, "low", change->low, 4);
    tp_json_add_rounded(json, "high", change->high, 4);
    cJSON_AddNumberToObject(json, "p", change->p);
    tp_json_add_rounded(json, "before_ms", change->before_ms, 4);
    tp_json_add_rounded(json, "after_ms", change->after_ms, 4);
    return json;
}

void tp_judgement_write(const struct tp_judgement *judgement, cJSON *json)
{
    cJSON_AddStringToObject(json, "verdict", tp_speed_name(judgement->verdict));
    cJSON_AddItemToObject(json, "frame", change_to_json(&judgement->frame));
    cJSON *passes = cJSON_AddArrayToObject(json, "passes");
    TP_EACH (pass, judgement->passes)
        cJSON_AddItemToArray(passes, change_to_json(pass));
}

void tp_thresholds_write(const struct tp_thresholds *thresholds, cJSON *json)
{
    cJSON_AddNumberToObject(json, "alpha", thresholds->alpha);
    cJSON_AddNumberToObject(json, "min_effect", thresholds->min_effect);
    cJSON_AddNumberToObject(json, "min_ms", thresholds->min_ms);
}

struct tp_columns tp_verdict_table_start(const char *before, const char *after)
{
    struct tp_columns columns = {"lrrrrl"};
    tp_columns_add_row(&columns, TP_NAMES("", before, after, "change", "interval", "verdict"));
    return columns;
}

static double percent(double ratio)
{
    return (ratio - 1) * 100;
}

static void add_figures(struct tp_columns *columns, const struct tp_change *change)
{
    tp_columns_add_number(columns, change->before_ms, 3);
    tp_columns_add_number(columns, change->after_ms, 3);
    if (isnan(change->ratio)) {
        tp_columns_add_row(columns, TP_NAMES(isnan(change->before_ms) ? "new" : "gone", ""));
    } else {
        tp_columns_add(columns, "%+.1f%%", percent(change->ratio));
        if (isinf(change->high))
            tp_columns_add(columns, "too few samples");
        else
            tp_columns_add(columns, "%+.1f%% to %+.1f%%", percent(change->low),
                           percent(change->high));
    }
    tp_columns_add(columns, "%s", tp_speed_name(change->verdict));
}

void tp_verdict_table_add(struct tp_columns *columns, const char *title,
                          const struct tp_judgement *judgement, bool all_passes)
{
    tp_columns_add(columns, "%s", title);
    add_figures(columns, &judgement->frame);
    TP_EACH (pass, judgement->passes) {
        if ((all_passes && !pass->cached) || pass->verdict != TP_SPEED_SAME) {
            tp_columns_add(columns, "  %s", pass->name);
            add_figures(columns, pass);
        }
    }
}
