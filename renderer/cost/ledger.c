#include "renderer/cost/ledger.h"

#include <string.h>

#include "renderer/cost/inventory.h"
#include "renderer/world/motion.h"

/* The name that the scene or the model gives it, or else the nearest thing to one. */
static const char *name_material(const struct tp_scene *scene, const struct tp_surface *surface)
{
    const struct tp_material *material = surface->material;
    if (material && material->pointer && tp_starts_with(material->pointer, "/materials/")) {
        TP_EACH (named, scene->materials) {
            if (named->pointer == material->pointer)
                return named->name;
        }
    }
    if (material && tp_material_has_shader(material))
        return material->shader.text ? material->shader.text : material->pointer;
    return surface->name ? surface->name
                         : TP_NAMES("toon", "lambert", "unlit", "pbr")[surface->shading];
}

/* A model's own material has the model as its group. */
static struct tp_cost_row *material_row(struct tp_ledger *ledger, const struct tp_subject *subject)
{
    struct tp_cost_sheet *sheet = ledger->sheet;
    const char *name = name_material(ledger->frame->scene, &subject->part->surface);
    const char *model =
        name == subject->part->surface.name ? subject->body->object->model.text : NULL;
    char *key = tp_format("%s\n%s", name, model ? model : "");
    size_t index = (size_t)tp_name_table_add(&ledger->materials, key, (int)sheet->materials.count);
    free(key);
    if (index == sheet->materials.count) {
        struct tp_cost_row row = {tp_arena_copy(&sheet->arena, name)};
        if (model)
            TP_PUSH(row.groups, tp_arena_copy(&sheet->arena, model));
        tp_arena_adopt(&sheet->arena, row.groups.items);
        TP_PUSH(sheet->materials, row);
    }
    return &sheet->materials.items[index];
}

static void add_object(struct tp_cost_sheet *sheet, const struct tp_body *body)
{
    struct tp_cost_row row = {tp_arena_copy(&sheet->arena, tp_body_label(body)),
                              tp_arena_copy(&sheet->arena, body->pointer)};
    for (const struct tp_node *node = body->node->parent; node; node = node->parent) {
        if (node->object->name)
            TP_PUSH(row.groups, tp_arena_copy(&sheet->arena, node->object->name));
    }
    tp_arena_adopt(&sheet->arena, row.groups.items);
    TP_PUSH(sheet->objects, row);
}

void tp_ledger_init(struct tp_ledger *ledger, const struct tp_frame *frame,
                    const struct tp_frame_programs *programs, struct tp_cost_sheet *sheet)
{
    *ledger = (struct tp_ledger){frame, programs, sheet};
    TP_EACH (body, frame->world.bodies) {
        add_object(sheet, body);
        for (size_t i = 0; i < body->part_count; i++)
            material_row(ledger, &(struct tp_subject){body, &body->parts[i]});
    }
}

static void add_row(struct tp_cost_row *sum, const struct tp_cost_row *row)
{
    for (size_t i = 0; i < TP_COUNT_KINDS; i++)
        sum->counts[i] += row->counts[i];
    for (size_t i = 0; i < TP_PHONE_COUNT; i++) {
        sum->work[i] += row->work[i];
        sum->loops[i] |= row->loops[i];
    }
}

/* The place in each phone's list of the program that the pass draws with. */
static size_t find_use(struct tp_ledger *ledger, const struct tp_draw *draw,
                       const struct tp_cost_row *pass)
{
    struct tp_cost_sheet *sheet = ledger->sheet;
    size_t number = tp_frame_programs_find(ledger->programs, draw);
    size_t count = sheet->programs[tp_phone_index(sheet->phones.items[0])].count;
    char *key = tp_format("%zu %d %s", number, pass->cached, pass->name);
    size_t use = (size_t)tp_name_table_add(&ledger->uses, key, (int)count);
    free(key);
    for (size_t i = 0; use == count && i < sheet->phones.count; i++) {
        const struct tp_phone *phone = sheet->phones.items[i];
        struct tp_program_cost program =
            tp_frame_programs_describe(ledger->programs, number, phone, &sheet->arena);
        program.pass = tp_arena_copy(&sheet->arena, pass->name);
        program.cached = pass->cached;
        TP_PUSH(sheet->programs[tp_phone_index(phone)], program);
    }
    return use;
}

/* Charges the program, and sets the row's work. */
static void add_work(struct tp_ledger *ledger, size_t use, struct tp_cost_row *row)
{
    TP_EACH_PHONE (phone, ledger->sheet->phones) {
        size_t index = tp_phone_index(*phone);
        struct tp_program_cost *program = &ledger->sheet->programs[index].items[use];
        row->work[index] = tp_stage_cost(&program->vertex, *phone) * row->counts[TP_VERTICES] +
                           tp_stage_cost(&program->fragment, *phone) * row->counts[TP_FRAGMENTS];
        row->loops[index] = tp_program_loops(program);
        program->vertices += row->counts[TP_VERTICES];
        program->fragments += row->counts[TP_FRAGMENTS];
        program->work += row->work[index];
    }
}

void tp_ledger_charge(struct tp_ledger *ledger, const struct tp_charge *charge,
                      struct tp_cost_row *pass)
{
    struct tp_cost_sheet *sheet = ledger->sheet;
    struct tp_cost_row row = {0};
    memcpy(row.counts, charge->counts, sizeof(charge->counts));
    if (sheet->phones.count)
        add_work(ledger, find_use(ledger, charge->draw, pass), &row);
    add_row(pass, &row);
    if (pass->cached || !charge->subject.body)
        return;
    add_row(&sheet->objects.items[charge->subject.body - ledger->frame->world.bodies.items], &row);
    add_row(material_row(ledger, &charge->subject), &row);
}

void tp_ledger_add_pass(struct tp_ledger *ledger, const struct tp_cost_row *pass)
{
    struct tp_cost_sheet *sheet = ledger->sheet;
    size_t index = 0;
    while (index < sheet->passes.count && strcmp(sheet->passes.items[index].name, pass->name) != 0)
        index++;
    if (index == sheet->passes.count)
        TP_PUSH(sheet->passes,
                (struct tp_cost_row){tp_arena_copy(&sheet->arena, pass->name), .cached = true});
    struct tp_cost_row *row = &sheet->passes.items[index];
    if (row->cached && !pass->cached)
        *row = (struct tp_cost_row){row->name};
    if (row->cached == pass->cached)
        add_row(row, pass);
    if (!pass->cached)
        add_row(&sheet->frame, pass);
}

static int dearest_first(const void *left, const void *right)
{
    const struct tp_program_cost *a = left;
    const struct tp_program_cost *b = right;
    int order =
        a->cached != b->cached ? TP_ORDER(a->cached, b->cached) : TP_ORDER(b->work, a->work);
    order = order ? order : TP_ORDER(b->fragment.instructions, a->fragment.instructions);
    order = order ? order : strcmp(a->pass, b->pass);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->variant, b->variant);
}

void tp_ledger_finish(struct tp_ledger *ledger)
{
    for (size_t i = 0; i < TP_PHONE_COUNT; i++)
        TP_SORT(ledger->sheet->programs[i], dearest_first);
    tp_name_table_finish(&ledger->materials);
    tp_name_table_finish(&ledger->uses);
}
