#include "harness/cost/changes.h"

#include <math.h>
#include <string.h>

#include "common/name_table.h"

/* The figures of one subject that differ, in words. */
struct change {
    double percent;
    struct tp_buffer text;
    bool dearer;
    double weight; /* the greatest of them, as a share */
};

static void compare(struct change *change, double before, double after, const char *unit,
                    bool gates)
{
    struct tp_amount from = tp_amount_exact(before);
    struct tp_amount to = tp_amount_exact(after);
    if (strcmp(from.text, to.text) == 0)
        return;
    tp_buffer_printf(&change->text, "%s%s to %s %s", change->text.size ? ", " : "", from.text,
                     to.text, unit);
    change->dearer |= gates && (after - before) * 100 > before * change->percent;
    change->weight = fmax(change->weight, fabs(after - before) / fmax(before, after));
}

/* Takes over the change and `detail`. */
static void report(struct tp_findings *findings, struct change *change, const char *subject,
                   const struct tp_phone *phone, char *detail)
{
    if (change->text.size)
        TP_PUSH(*findings,
                (struct tp_finding){change->dearer ? TP_FINDING_DEARER : TP_FINDING_MOVED,
                                    tp_format("%s", subject), phone, change->text.data, detail,
                                    change->weight});
    else
        free(detail);
}

static void compare_spills(struct change *change, double before, double after)
{
    if ((before > 0) == (after > 0)) {
        compare(change, before, after, "spills", true);
        return;
    }
    tp_buffer_printf(&change->text, "%s%s", change->text.size ? ", and " : "",
                     after > 0 ? "now spills" : "no longer spills");
    change->dearer |= after > 0;
    change->weight = 1;
}

static void compare_program(struct change *change, const struct tp_program_cost *before,
                            const struct tp_program_cost *after)
{
    if (before->reason) {
        tp_buffer_printf(&change->text, "now compiles");
        return;
    }
    const struct tp_stage_figures *from = &before->fragment;
    const struct tp_stage_figures *to = &after->fragment;
    compare(change, from->cycles, to->cycles, "cycles", true);
    compare(change, from->instructions, to->instructions, "instructions", true);
    compare(change, from->threads, to->threads, "threads", false);
    change->dearer |= to->threads < from->threads;
    compare(change, before->vertex.cycles, after->vertex.cycles, "cycles a vertex", true);
    compare(change, before->vertex.instructions, after->vertex.instructions,
            "instructions a vertex", true);
    compare_spills(change, tp_program_spills(before), tp_program_spills(after));
    if (tp_program_loops(after) && (change->text.size || !tp_program_loops(before))) {
        tp_buffer_printf(&change->text, "%s%s a loop, which is counted once",
                         change->text.size ? "; it " : "",
                         tp_program_loops(before) ? "has" : "now has");
        /* A loop that is no longer unrolled looks cheaper, whatever it costs. */
        change->dearer |= !tp_program_loops(before);
    }
}

/* How much of its name two programs share, from 0 to 3. */
static int likeness(const struct tp_program_cost *a, const struct tp_program_cost *b)
{
    if (strcmp(a->pass, b->pass) != 0 || strcmp(a->name, b->name) != 0)
        return 0;
    return strcmp(a->variant, b->variant) != 0 ? 1 : 2 + (a->cached == b->cached);
}

/* For each program, its like among the base's, or NULL. One whose variant is gone is taken to have
 * become one whose variant is new, the dearest first. The caller frees the list. */
static const struct tp_program_cost **pair_up(const struct tp_program_costs *base,
                                              const struct tp_program_costs *programs, bool *paired)
{
    const struct tp_program_cost **pairs = tp_alloc(programs->count, sizeof(void *));
    for (int wanted = 3; wanted > 0; wanted--) {
        for (size_t i = 0; i < programs->count; i++) {
            for (size_t j = 0; !pairs[i] && j < base->count; j++) {
                if (!paired[j] && likeness(&base->items[j], &programs->items[i]) == wanted) {
                    pairs[i] = &base->items[j];
                    paired[j] = true;
                }
            }
        }
    }
    return pairs;
}

static void compare_programs(struct tp_findings *findings, const struct tp_program_costs *base,
                             const struct tp_program_costs *programs, const struct tp_phone *phone,
                             double percent)
{
    bool *paired = tp_alloc(base->count, sizeof(*paired));
    const struct tp_program_cost **pairs = pair_up(base, programs, paired);
    TP_EACH (program, *programs) {
        const struct tp_program_cost *before = pairs[program - programs->items];
        struct change change = {percent};
        if (program->reason)
            continue;
        if (before)
            compare_program(&change, before, program);
        else
            tp_buffer_printf(&change.text, "new, at %s %s",
                             tp_amount_exact(tp_stage_cost(&program->fragment, phone)).text,
                             tp_phone_unit(phone));
        report(findings, &change, program->name, phone, tp_program_place(program));
    }
    TP_EACH (program, *base) {
        struct change change = {percent};
        if (!paired[program - base->items])
            tp_buffer_printf(&change.text, "no longer used");
        report(findings, &change, program->name, phone, tp_program_place(program));
    }
    free(pairs);
    free(paired);
}

/* These follow from the others, or are so small that a share of them says little. */
static bool only_informs(enum tp_count count)
{
    return count == TP_VERTICES || count == TP_SMALL_TRIANGLES || count == TP_PROGRAM_CHANGES ||
           count == TP_TEXTURE_CHANGES;
}

static bool all_compile(const struct tp_program_costs *programs)
{
    bool all = true;
    TP_EACH (program, *programs)
        all &= !program->reason;
    return all;
}

static void compare_frames(struct tp_findings *findings, const struct tp_cost_sheet *base,
                           const struct tp_cost_sheet *sheet, double percent)
{
    for (enum tp_count count = 0; count < TP_COUNT_KINDS; count++) {
        struct change change = {percent};
        compare(&change, base->frame.counts[count], sheet->frame.counts[count],
                tp_count_names[count], !only_informs(count));
        report(findings, &change, "frame", NULL, NULL);
    }
    TP_EACH_PHONE (phone, sheet->phones) {
        size_t index = tp_phone_index(*phone);
        if (!tp_phone_list_has(&base->phones, *phone))
            continue;
        struct change change = {percent};
        char *unit = tp_format("%s of modelled work", tp_phone_unit(*phone));
        if (all_compile(&base->programs[index]) && all_compile(&sheet->programs[index]))
            compare(&change, base->frame.work[index], sheet->frame.work[index], unit, true);
        free(unit);
        report(findings, &change, "frame", *phone, NULL);
        compare_programs(findings, &base->programs[index], &sheet->programs[index], *phone,
                         percent);
    }
}

/* The sums of all that have one name, on each side. */
struct namesakes {
    const char *name;
    double counts[2][TP_COUNT_KINDS];
};

struct pairing {
    struct tp_name_table names;
    TP_ARRAY(struct namesakes) sums;
};

static double *sums_for(struct pairing *pairing, const char *name, int side)
{
    size_t index = (size_t)tp_name_table_add(&pairing->names, name, (int)pairing->sums.count);
    if (index == pairing->sums.count)
        TP_PUSH(pairing->sums, (struct namesakes){name});
    return pairing->sums.items[index].counts[side];
}

/* These tell where the frame's totals moved, and fail nothing. It finishes the pairing. */
static void report_pairs(struct tp_findings *findings, struct pairing *pairing, const char *noun)
{
    TP_EACH (sum, pairing->sums) {
        struct change change = {0};
        for (enum tp_count count = 0; count < TP_COUNT_KINDS; count++) {
            if (!only_informs(count))
                compare(&change, sum->counts[0][count], sum->counts[1][count],
                        tp_count_names[count], false);
        }
        report(findings, &change, sum->name, NULL, tp_format("%s", noun));
    }
    tp_name_table_finish(&pairing->names);
    free(pairing->sums.items);
}

static void compare_rows(struct tp_findings *findings, const struct tp_cost_rows *base,
                         const struct tp_cost_rows *rows, const char *noun)
{
    struct pairing pairing = {0};
    for (int side = 0; side < 2; side++) {
        TP_EACH (row, *(side ? rows : base)) {
            double *sums = sums_for(&pairing, row->name, side);
            for (size_t count = 0; count < TP_COUNT_KINDS; count++)
                sums[count] += row->counts[count];
        }
    }
    report_pairs(findings, &pairing, noun);
}

static void compare_resources(struct tp_findings *findings, const struct tp_resources *base,
                              const struct tp_resources *resources, enum tp_count count,
                              const char *noun)
{
    struct pairing pairing = {0};
    for (int side = 0; side < 2; side++) {
        TP_EACH (resource, *(side ? resources : base))
            sums_for(&pairing, resource->name, side)[count] += resource->bytes;
    }
    report_pairs(findings, &pairing, noun);
}

void tp_findings_add_changes(struct tp_findings *findings, const struct tp_cost_sheet *base,
                             const struct tp_cost_sheet *sheet, double percent)
{
    compare_frames(findings, base, sheet, percent);
    compare_rows(findings, &base->passes, &sheet->passes, "pass");
    compare_rows(findings, &base->objects, &sheet->objects, "object");
    compare_resources(findings, &base->textures, &sheet->textures, TP_TEXTURE_BYTES, "texture");
    compare_resources(findings, &base->meshes, &sheet->meshes, TP_MESH_BYTES, "mesh");
    compare_resources(findings, &base->targets, &sheet->targets, TP_TARGET_BYTES, "target");
}
