/* A request for what a frame costs. */
#include <string.h>

#include "common/json.h"
#include "renderer/cost/census.h"
#include "renderer/task.h"

static bool read_phones(const struct tp_task *task, struct tp_phone_list *phones,
                        struct tp_error *error)
{
    struct tp_phone_list named = {0};
    if (!tp_phone_list_parse(&named, task->query.gpu, &task->tier->phones, error))
        return false;
    TP_EACH_PHONE (phone, named) {
        if (tp_tier_runs_on(task->tier, *phone))
            phones->items[phones->count++] = *phone;
    }
    return true;
}

/* The tier's own are left out where there are no compilers, but those that are asked for are not.
 */
static bool choose_phones(struct tp_task *task, struct tp_cost_sheet *sheet, struct tp_error *error)
{
    struct tp_compilers *compilers = &task->renderer->compilers;
    if (!task->query.gpu)
        sheet->phones = task->tier->phones;
    else if (!read_phones(task, &sheet->phones, error))
        return false;
    sheet->compilers = compilers->version;
    if (!sheet->phones.count || tp_compilers_find(compilers, error))
        return true;
    tp_strings_add(&task->loader.warnings, "no program was compiled: %s", error->detail);
    sheet->phones.count = 0;
    return !task->query.gpu;
}

static bool count(struct tp_task *task, struct tp_cost_sheet *sheet, struct tp_error *error)
{
    struct tp_renderer *renderer = task->renderer;
    struct tp_census census;
    struct tp_frame_programs programs = {0};
    tp_census_init(&census, &task->frame, &renderer->gpu, sheet, task->query.cold);
    /* What earlier requests left in the cache must not show in the counts. */
    task->query.cold = true;
    task->onlooker = &census.onlooker;
    bool counted = tp_task_draw(task, task->query.time, TP_CLOCK_FENCED, error) &&
                   tp_frame_programs_compile(&programs, &task->frame.graph, &renderer->gpu,
                                             &renderer->compilers, &sheet->phones, error);
    task->onlooker = NULL;
    if (counted)
        tp_census_write(&census, &programs);
    if (census.counter.overflowed)
        tp_strings_add(&task->loader.warnings,
                       "fragments are too few: a draw covers some pixel over %d times, which is "
                       "the most that is counted",
                       UINT8_MAX);
    tp_frame_programs_finish(&programs);
    tp_census_finish(&census);
    return counted;
}

/* A sheet with every row's name and every program's figures, and no counts. */
static bool outline(struct tp_task *task, struct tp_cost_sheet *sheet, struct tp_error *error)
{
    task->dry = true;
    if (!tp_task_draw(task, task->query.time, TP_CLOCK_FENCED, error))
        return false;
    struct tp_renderer *renderer = task->renderer;
    struct tp_frame_programs programs = {0};
    struct tp_ledger ledger;
    tp_ledger_init(&ledger, &task->frame, &programs, sheet);
    bool compiled = tp_frame_programs_compile(&programs, &task->frame.graph, &renderer->gpu,
                                              &renderer->compilers, &sheet->phones, error);
    TP_EACH (pass, task->frame.graph.schedule) {
        if (!compiled || (*pass)->spec.aside)
            continue;
        struct tp_cost_row row = {(*pass)->name};
        for (size_t i = 0; i < (*pass)->draws.count && !tp_pass_is_resolve(*pass); i++)
            tp_ledger_charge(&ledger, &(struct tp_charge){*pass, &(*pass)->draws.items[i]}, &row);
        tp_ledger_add_pass(&ledger, &row);
    }
    tp_ledger_finish(&ledger);
    tp_frame_programs_finish(&programs);
    return compiled;
}

static cJSON *create_reply(const struct tp_task *task, struct tp_cost_sheet *sheet)
{
    cJSON *reply = tp_task_start_reply(task);
    cJSON_DeleteItemFromObjectCaseSensitive(reply, "clock");
    cJSON_DeleteItemFromObjectCaseSensitive(reply, "budget_ms");
    memcpy(sheet->budgets, task->tier->budgets.counts, sizeof(sheet->budgets));
    tp_cost_sheet_write(sheet, reply);
    cJSON_AddItemToObject(reply, "shaders", tp_shaders_to_json(&task->shaders, &task->run.shaders));
    cJSON_AddItemToObject(reply, "assets", tp_loader_used_to_json(&task->loader));
    return reply;
}

bool tp_renderer_cost(struct tp_renderer *renderer, const struct tp_request *request, cJSON **reply)
{
    struct tp_task task;
    struct tp_error error;
    struct tp_cost_sheet sheet = {0};
    bool counted = tp_task_init(&task, renderer, request, &error) &&
                   choose_phones(&task, &sheet, &error) &&
                   (task.query.dry ? outline : count)(&task, &sheet, &error);
    *reply = counted ? create_reply(&task, &sheet) : tp_task_problem(&task, &error);
    tp_cost_sheet_finish(&sheet);
    tp_task_finish(&task);
    return counted;
}
