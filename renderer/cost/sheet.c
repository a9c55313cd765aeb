#include "renderer/cost/sheet.h"

#include <math.h>

#include "common/json.h"

enum {
    CYCLE_DECIMALS = 3
};

#define MODEL_NOTE                                                                           \
    "work is a model, and not a time: each program's cost, as its compiler gives it, times " \
    "its vertices and fragments"

void tp_cost_sheet_finish(struct tp_cost_sheet *sheet)
{
    free(sheet->passes.items);
    free(sheet->objects.items);
    free(sheet->materials.items);
    free(sheet->textures.items);
    free(sheet->meshes.items);
    free(sheet->targets.items);
    for (size_t i = 0; i < TP_PHONE_COUNT; i++)
        free(sheet->programs[i].items);
    tp_arena_finish(&sheet->arena);
    *sheet = (struct tp_cost_sheet){0};
}

static cJSON *add_object(cJSON *list)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToArray(list, json);
    return json;
}

static void write_counts(const double *counts, size_t kinds, cJSON *json)
{
    for (size_t i = 0; i < kinds; i++)
        cJSON_AddNumberToObject(json, tp_count_names[i], counts[i]);
}

static void write_work(const struct tp_cost_row *row, const struct tp_phone_list *phones,
                       cJSON *json)
{
    cJSON *work = cJSON_AddObjectToObject(json, "work");
    cJSON *loops = NULL;
    TP_EACH_PHONE (phone, *phones) {
        tp_json_add_rounded(work, (*phone)->id, row->work[tp_phone_index(*phone)], 0);
        if (!row->loops[tp_phone_index(*phone)])
            continue;
        loops = loops ? loops : cJSON_AddArrayToObject(json, "loops");
        cJSON_AddItemToArray(loops, cJSON_CreateString((*phone)->id));
    }
}

static void write_rows(const struct tp_cost_sheet *sheet, const struct tp_cost_rows *rows,
                       cJSON *list)
{
    TP_EACH (row, *rows) {
        cJSON *json = add_object(list);
        tp_json_add_text(json, "name", row->name);
        if (row->pointer)
            tp_json_add_text(json, "pointer", row->pointer);
        cJSON *groups = row->groups.count ? cJSON_AddArrayToObject(json, "groups") : NULL;
        TP_EACH (group, row->groups)
            cJSON_AddItemToArray(groups, tp_json_create_text(*group));
        if (rows == &sheet->passes)
            cJSON_AddBoolToObject(json, "cached", row->cached);
        write_counts(row->counts, rows == &sheet->passes ? TP_PASS_COUNTS : TP_OBJECT_COUNTS, json);
        if (sheet->phones.count)
            write_work(row, &sheet->phones, json);
    }
}

static void write_resources(const struct tp_resources *resources, cJSON *list)
{
    TP_EACH (resource, *resources) {
        cJSON *json = add_object(list);
        tp_json_add_text(json, "name", resource->name);
        cJSON_AddNumberToObject(json, "bytes", resource->bytes);
        if (resource->width) {
            cJSON_AddNumberToObject(json, "width", resource->width);
            cJSON_AddNumberToObject(json, "height", resource->height);
        }
        if (resource->excess) {
            cJSON_AddNumberToObject(json, "excess", resource->excess);
            cJSON_AddBoolToObject(json, "oversized", resource->excess >= TP_OVERSIZED);
        }
    }
}

static void write_stage(const struct tp_stage_figures *stage, const struct tp_phone *phone,
                        cJSON *json)
{
    cJSON_AddNumberToObject(json, "instructions", stage->instructions);
    if (phone->reports_cycles)
        tp_json_add_rounded(json, "cycles", stage->cycles, CYCLE_DECIMALS);
    cJSON_AddNumberToObject(json, "spills", stage->spills);
    if (stage->threads)
        cJSON_AddNumberToObject(json, "threads", stage->threads);
    cJSON_AddBoolToObject(json, "loops", stage->loops);
}

static void write_program(const struct tp_program_cost *program, const struct tp_phone *phone,
                          cJSON *json)
{
    tp_json_add_text(json, "pass", program->pass);
    tp_json_add_text(json, "name", program->name);
    tp_json_add_text(json, "variant", program->variant);
    cJSON_AddBoolToObject(json, "cached", program->cached);
    cJSON_AddBoolToObject(json, "compiles", !program->reason);
    if (program->reason) {
        tp_json_add_text(json, "reason", program->reason);
        if (program->line)
            cJSON_AddNumberToObject(json, "line", program->line);
    } else {
        write_stage(&program->fragment, phone, json);
        write_stage(&program->vertex, phone, cJSON_AddObjectToObject(json, "vertex"));
    }
    cJSON_AddNumberToObject(json, "vertices", program->vertices);
    cJSON_AddNumberToObject(json, "fragments", program->fragments);
    tp_json_add_rounded(json, "work", program->work, 0);
}

static void write_gpus(const struct tp_cost_sheet *sheet, cJSON *gpus)
{
    TP_EACH_PHONE (phone, sheet->phones) {
        size_t index = tp_phone_index(*phone);
        cJSON *json = cJSON_AddObjectToObject(gpus, (*phone)->id);
        tp_json_add_text(json, "title", (*phone)->title);
        tp_json_add_text(json, "unit", tp_phone_unit(*phone));
        tp_json_add_rounded(json, "work", sheet->frame.work[index], 0);
        cJSON_AddBoolToObject(json, "loops", sheet->frame.loops[index]);
        cJSON *programs = cJSON_AddArrayToObject(json, "programs");
        TP_EACH (program, sheet->programs[index])
            write_program(program, *phone, add_object(programs));
    }
}

void tp_cost_sheet_write(const struct tp_cost_sheet *sheet, cJSON *json)
{
    write_counts(sheet->frame.counts, TP_COUNT_KINDS, json);
    cJSON *budgets = cJSON_AddObjectToObject(json, "budgets");
    for (size_t i = 0; i < TP_COUNT_KINDS; i++) {
        if (sheet->budgets[i])
            cJSON_AddNumberToObject(budgets, tp_count_names[i], sheet->budgets[i]);
    }
    write_rows(sheet, &sheet->passes, cJSON_AddArrayToObject(json, "passes"));
    write_rows(sheet, &sheet->objects, cJSON_AddArrayToObject(json, "objects"));
    write_rows(sheet, &sheet->materials, cJSON_AddArrayToObject(json, "materials"));
    write_resources(&sheet->textures, cJSON_AddArrayToObject(json, "textures"));
    write_resources(&sheet->meshes, cJSON_AddArrayToObject(json, "meshes"));
    write_resources(&sheet->targets, cJSON_AddArrayToObject(json, "targets"));
    write_gpus(sheet, cJSON_AddObjectToObject(json, "gpus"));
    if (sheet->phones.count) {
        tp_json_add_text(json, "compilers", sheet->compilers);
        tp_json_add_text(json, "note", MODEL_NOTE);
    }
}

#define TP_EACH_IN(item, json, key)                                            \
    for (const cJSON *tp_list = tp_json_member(json, key),                     \
                     *(item) = cJSON_IsArray(tp_list) ? tp_list->child : NULL; \
         (item); (item) = (item)->next)

static const char *read_text(struct tp_cost_sheet *sheet, const cJSON *json, const char *key)
{
    return tp_arena_copy(&sheet->arena, tp_json_text(json, key));
}

static void read_counts(double *counts, const cJSON *json)
{
    for (size_t i = 0; i < TP_COUNT_KINDS; i++)
        counts[i] = tp_json_number(json, tp_count_names[i]);
}

static void read_rows(struct tp_cost_sheet *sheet, struct tp_cost_rows *rows, const cJSON *json,
                      const char *key)
{
    TP_EACH_IN (item, json, key) {
        struct tp_cost_row row = {read_text(sheet, item, "name"),
                                  rows == &sheet->objects ? read_text(sheet, item, "pointer")
                                                          : NULL,
                                  .cached = tp_json_flag(item, "cached")};
        const cJSON *groups = tp_json_member(item, "groups");
        const cJSON *group = NULL;
        cJSON_ArrayForEach (group, groups) {
            if (cJSON_IsString(group))
                TP_PUSH(row.groups, tp_arena_copy(&sheet->arena, group->valuestring));
        }
        tp_arena_adopt(&sheet->arena, row.groups.items);
        read_counts(row.counts, item);
        for (size_t i = 0; i < TP_PHONE_COUNT; i++) {
            row.work[i] = tp_json_number(tp_json_member(item, "work"), tp_phones[i].id);
            row.loops[i] = tp_json_list_has(tp_json_member(item, "loops"), tp_phones[i].id);
        }
        TP_PUSH(*rows, row);
    }
}

static void read_resources(struct tp_cost_sheet *sheet, struct tp_resources *resources,
                           const cJSON *json, const char *key)
{
    TP_EACH_IN (item, json, key)
        TP_PUSH(*resources, (struct tp_resource){
                                read_text(sheet, item, "name"), tp_json_number(item, "bytes"),
                                tp_json_integer(item, "width"), tp_json_integer(item, "height"),
                                tp_json_integer(item, "excess")});
}

static struct tp_stage_figures read_stage(const cJSON *json)
{
    return (struct tp_stage_figures){tp_json_number(json, "instructions"),
                                     tp_json_number(json, "cycles"), tp_json_number(json, "spills"),
                                     tp_json_number(json, "threads"), tp_json_flag(json, "loops")};
}

static struct tp_program_cost read_program(struct tp_cost_sheet *sheet, const cJSON *json)
{
    return (struct tp_program_cost){
        .pass = read_text(sheet, json, "pass"),
        .name = read_text(sheet, json, "name"),
        .variant = read_text(sheet, json, "variant"),
        .cached = tp_json_flag(json, "cached"),
        .reason = tp_json_flag(json, "compiles") ? NULL : read_text(sheet, json, "reason"),
        .line = tp_json_integer(json, "line"),
        .vertex = read_stage(tp_json_member(json, "vertex")),
        .fragment = read_stage(json),
        .vertices = tp_json_number(json, "vertices"),
        .fragments = tp_json_number(json, "fragments"),
        .work = tp_json_number(json, "work"),
    };
}

void tp_cost_sheet_read(struct tp_cost_sheet *sheet, const cJSON *json)
{
    sheet->frame.name = "frame";
    sheet->compilers = read_text(sheet, json, "compilers");
    read_counts(sheet->frame.counts, json);
    read_counts(sheet->budgets, tp_json_member(json, "budgets"));
    read_rows(sheet, &sheet->passes, json, "passes");
    read_rows(sheet, &sheet->objects, json, "objects");
    read_rows(sheet, &sheet->materials, json, "materials");
    read_resources(sheet, &sheet->textures, json, "textures");
    read_resources(sheet, &sheet->meshes, json, "meshes");
    read_resources(sheet, &sheet->targets, json, "targets");
    for (size_t i = 0; i < TP_PHONE_COUNT; i++) {
        const cJSON *gpu = tp_json_member(tp_json_member(json, "gpus"), tp_phones[i].id);
        if (!gpu)
            continue;
        sheet->phones.items[sheet->phones.count++] = &tp_phones[i];
        sheet->frame.work[i] = tp_json_number(gpu, "work");
        sheet->frame.loops[i] = tp_json_flag(gpu, "loops");
        TP_EACH_IN (program, gpu, "programs")
            TP_PUSH(sheet->programs[i], read_program(sheet, program));
    }
}
