#include "harness/cost/request.h"

#include "common/json.h"

bool tp_costing_take(struct tp_costing *costing, const struct tp_cost_request *request,
                     const struct tp_cell *cell, struct tp_scene_file *scene,
                     struct tp_error *error)
{
    const char *device = cell->conditions.device.id;
    cJSON *query = cJSON_CreateObject();
    tp_query_set_text(query, "tier", cell->conditions.tier);
    tp_query_set_text(query, "device", *device ? device : NULL);
    tp_query_set_text(query, "gpu", request->gpus);
    tp_query_set_text(query, "camera", request->camera);
    cJSON_AddNumberToObject(query, "width", cell->width);
    cJSON_AddNumberToObject(query, "height", cell->height);
    if (request->time)
        cJSON_AddNumberToObject(query, "time", *request->time);
    cJSON_AddBoolToObject(query, "cold", request->cold);
    cJSON_AddBoolToObject(query, "dry", request->dry);
    costing->reply = tp_client_cost(request->client, scene, query, error);
    cJSON_Delete(query);
    if (!costing->reply)
        return false;
    if (!cJSON_IsArray(tp_json_member(costing->reply, "passes")))
        return TP_FAIL(error, TP_FAULT_INTERNAL, "the server's reply is not a cost");
    tp_cost_sheet_read(&costing->sheet, costing->reply);
    return true;
}

bool tp_costing_take_planned(struct tp_costing *costing, const struct tp_cost_request *request,
                             const struct tp_sweep_plan *plan, size_t index, struct tp_error *error)
{
    struct tp_scene_file *scene = tp_sweep_plan_scene(plan, index, error);
    bool taken =
        scene && tp_costing_take(costing, request, &plan->results.cells.items[index], scene, error);
    tp_scene_file_destroy(scene);
    return taken;
}

void tp_costing_finish(struct tp_costing *costing)
{
    cJSON_Delete(costing->reply);
    tp_cost_sheet_finish(&costing->sheet);
    costing->reply = NULL;
}

struct search {
    const struct tp_quota *quota;
    bool found;
    struct tp_strings scopes;
};

/* Returns whether any rule is still without a subject. */
static bool look_in(struct search *searches, size_t count, const char *tier,
                    const struct tp_cost_sheet *sheet)
{
    bool lacking = false;
    for (struct search *search = searches; search < searches + count; search++) {
        search->found = search->found || tp_quota_applies(search->quota, tier, sheet);
        if (!search->found)
            tp_quota_list_scopes(search->quota, tier, sheet, &search->scopes);
        lacking |= !search->found;
    }
    return lacking;
}

static void reject_unused(struct search *search, struct tp_error *error)
{
    const struct tp_quota *quota = search->quota;
    TP_PUSH(search->scopes, NULL);
    const char *const *scopes = (const char *const *)search->scopes.items;
    if (quota->measure >= TP_MEASURE_WORK &&
        (!*quota->scope || tp_name_index(scopes, quota->scope) >= 0))
        tp_error_set(error, TP_FAULT_INPUT, "no GPU that gives that figure is compiled for there");
    else
        tp_reject_name(error, "name with that count", quota->scope, scopes);
    tp_error_prefix(error, "--budget %s applies to nothing", quota->text);
}

bool tp_quotas_check_used(const struct tp_quotas *quotas, const struct tp_cost_request *request,
                          const struct tp_sweep_plan *plan, struct tp_error *error)
{
    struct search *searches = tp_alloc(quotas->count, sizeof(*searches));
    for (size_t i = 0; i < quotas->count; i++)
        searches[i].quota = &quotas->items[i];
    /* A rule about the whole frame needs no request. */
    bool lacking = false;
    TP_EACH (cell, plan->results.cells)
        lacking =
            look_in(searches, quotas->count, cell->conditions.tier, &(struct tp_cost_sheet){0});

    struct tp_cost_request dry = *request;
    dry.dry = true;
    char *needed = tp_quotas_gpus(quotas);
    dry.gpus = needed ? dry.gpus : "none";
    free(needed);
    bool all_loaded = true;
    for (size_t i = 0; lacking && all_loaded && i < plan->results.cells.count; i++) {
        const struct tp_cell *cell = &plan->results.cells.items[i];
        struct tp_costing names = {0};
        all_loaded = !cell->error && tp_costing_take_planned(&names, &dry, plan, i, error);
        lacking = look_in(searches, quotas->count, cell->conditions.tier, &names.sheet);
        tp_costing_finish(&names);
    }
    for (size_t i = quotas->count; i-- > 0;) {
        if (all_loaded && !searches[i].found)
            reject_unused(&searches[i], error);
        tp_strings_finish(&searches[i].scopes);
    }
    free(searches);
    return !lacking || !all_loaded;
}
