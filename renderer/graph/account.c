/* What a graph that has run tells of itself. */
#include <string.h>

#include "common/json.h"
#include "renderer/graph/run.h"

enum {
    MS_DECIMALS = 4
};

void tp_pass_cost_add(struct tp_pass_cost *sum, const struct tp_pass_cost *cost)
{
    sum->ms += cost->ms;
    sum->cached &= cost->cached;
    sum->tally.draws += cost->tally.draws;
    sum->tally.triangles += cost->tally.triangles;
    sum->tally.programs += cost->tally.programs;
}

static void add_cost(struct tp_run *run, const struct tp_pass *pass)
{
    size_t index = 0;
    while (index < run->passes.count && strcmp(run->passes.items[index].name, pass->name) != 0)
        index++;
    if (index == run->passes.count)
        TP_PUSH(run->passes, (struct tp_pass_cost){pass->name, .cached = true});
    struct tp_pass_cost *cost = &run->passes.items[index];
    tp_pass_cost_add(cost, &(struct tp_pass_cost){pass->name, pass->ms, pass->cached, pass->tally});
    cost->spared_ms += pass->cached ? pass->spared_ms : 0;
    tp_shader_mask_merge(&cost->shaders, &pass->shaders);
    tp_shader_mask_merge(&run->shaders, &pass->shaders);
    struct tp_digest both[] = {cost->digest, pass->digest};
    cost->digest = tp_digest_of((struct tp_bytes){both, sizeof(both)});
}

/* The first pass that had this one's target, by its place in the schedule. */
static size_t target_id(const struct tp_graph *graph, const struct tp_pass *pass)
{
    size_t id = pass->spec.keep ? pass->order - 1 : 0;
    while (graph->schedule.items[id]->output.target != pass->output.target)
        id++;
    return id;
}

void tp_graph_account(const struct tp_graph *graph, struct tp_run *run)
{
    for (size_t i = 0; i < graph->schedule.count && !graph->schedule.items[i]->spec.aside; i++) {
        const struct tp_pass *pass = graph->schedule.items[i];
        add_cost(run, pass);
        if (pass->output.target && target_id(graph, pass) == i)
            run->target_bytes += tp_target_bytes(&pass->spec.target);
    }
}

static void add_target(cJSON *json, const struct tp_graph *graph, const struct tp_pass *pass)
{
    const struct tp_target_spec *spec = &pass->spec.target;
    cJSON *target = cJSON_AddObjectToObject(json, "target");
    if (pass->output.target)
        cJSON_AddNumberToObject(target, "id", (double)target_id(graph, pass));
    cJSON_AddNumberToObject(target, "width", spec->width);
    cJSON_AddNumberToObject(target, "height", spec->height);
    tp_json_add_text(target, "format", tp_color_format_name(spec->color));
    cJSON_AddNumberToObject(target, "samples", spec->samples > 1 ? spec->samples : 1);
    cJSON_AddNumberToObject(target, "bytes", (double)tp_target_bytes(spec));
}

cJSON *tp_graph_to_json(const struct tp_graph *graph)
{
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < graph->schedule.count && !graph->schedule.items[i]->spec.aside; i++) {
        const struct tp_pass *pass = graph->schedule.items[i];
        cJSON *json = cJSON_CreateObject();
        tp_json_add_text(json, "name", pass->name);
        tp_json_add_rounded(json, "ms", pass->ms, MS_DECIMALS);
        cJSON_AddBoolToObject(json, "cached", pass->cached);
        cJSON_AddNumberToObject(json, "draws", (double)pass->tally.draws);
        tp_json_add_text(json, "start",
                         TP_NAMES("cleared", "overwritten", "loaded")[pass->spec.start]);
        add_target(json, graph, pass);
        cJSON *reads = cJSON_AddArrayToObject(json, "reads");
        TP_EACH (source, pass->reads)
            cJSON_AddItemToArray(reads, cJSON_CreateNumber((double)(*source)->order - 1));
        if (pass->base)
            cJSON_AddNumberToObject(json, "over", (double)pass->base->order - 1);
        cJSON_AddItemToArray(list, json);
    }
    return list;
}
