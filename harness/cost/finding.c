#include "harness/cost/finding.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const struct tp_finding_names tp_finding_names[TP_FINDING_KINDS] = {
    [TP_FINDING_UNCOMPILED] = {"uncompiled", "does not compile"},
    [TP_FINDING_OVER_BUDGET] = {"over_budget", "over budget"},
    [TP_FINDING_DEARER] = {"dearer", "dearer"},
    [TP_FINDING_MOVED] = {"moved", "moved"},
    [TP_FINDING_ADVICE] = {"advice", "note"},
};

static const double largest_amount = 1e18;

struct tp_amount tp_amount_exact(double value)
{
    struct tp_amount amount = {""};
    char digits[32];
    int length = snprintf(digits, sizeof(digits), "%.0f", fmin(fabs(value), largest_amount));
    if (length <= 3) {
        snprintf(amount.text, sizeof(amount.text), "%g", round(value * 100) / 100);
        return amount;
    }
    char *out = amount.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return amount;
}

struct tp_amount tp_amount_rough(double value, bool bytes)
{
    const char *const *units =
        bytes ? TP_NAMES(" B", " KiB", " MiB", " GiB") : TP_NAMES("", "k", "M", "G");
    for (; value >= 999.5 && units[1]; units++)
        value /= bytes ? 1024 : 1000;
    struct tp_amount amount = {""};
    snprintf(amount.text, sizeof(amount.text), "%.3g%s", value, *units);
    return amount;
}

bool tp_count_is_bytes(enum tp_count count)
{
    return count >= TP_LOADED_BYTES;
}

char *tp_finding_line(const struct tp_finding *finding)
{
    struct tp_buffer line = {0};
    tp_buffer_printf(&line, "%s", finding->subject);
    if (finding->phone)
        tp_buffer_printf(&line, ", %s", finding->phone->title);
    tp_buffer_printf(&line, ": %s", finding->text);
    if (finding->detail)
        tp_buffer_printf(&line, " (%s)", finding->detail);
    return line.data;
}

char *tp_program_place(const struct tp_program_cost *program)
{
    return tp_format("in %s%s%s", program->pass, *program->variant ? ", with " : "",
                     program->variant);
}

static void add_program(struct tp_findings *findings, const struct tp_program_cost *program,
                        const struct tp_phone *phone)
{
    if (program->reason) {
        TP_PUSH(*findings,
                (struct tp_finding){TP_FINDING_UNCOMPILED, tp_format("%s", program->name), phone,
                                    tp_format("its compiler refuses it"),
                                    tp_format("%s", program->reason)});
    } else if (tp_program_spills(program) > 0 && !program->cached) {
        TP_PUSH(*findings,
                (struct tp_finding){TP_FINDING_ADVICE, tp_format("%s", program->name), phone,
                                    tp_format("spills %g registers", tp_program_spills(program)),
                                    tp_program_place(program)});
    }
}

void tp_findings_add_faults(struct tp_findings *findings, const struct tp_cost_sheet *sheet)
{
    TP_EACH_PHONE (phone, sheet->phones) {
        TP_EACH (program, sheet->programs[tp_phone_index(*phone)])
            add_program(findings, program, *phone);
    }
    TP_EACH (texture, sheet->textures) {
        if (texture->excess < TP_OVERSIZED)
            continue;
        int width = texture->width / texture->excess;
        int height = texture->height / texture->excess;
        TP_PUSH(*findings,
                (struct tp_finding){
                    TP_FINDING_ADVICE, tp_format("%s", texture->name),
                    .text = tp_format("is %dx%d, and this frame shows no more than %dx%d of it",
                                      texture->width, texture->height, width ? width : 1,
                                      height ? height : 1),
                    .weight = texture->bytes});
    }
}

static int in_order(const void *left, const void *right)
{
    const struct tp_finding *a = left;
    const struct tp_finding *b = right;
    int order = a->kind != b->kind ? TP_ORDER(a->kind, b->kind) : TP_ORDER(b->weight, a->weight);
    order = order ? order : strcmp(a->subject, b->subject);
    order = order ? order : strcmp(a->phone ? a->phone->id : "", b->phone ? b->phone->id : "");
    order = order ? order : strcmp(a->text, b->text);
    return order ? order : strcmp(a->detail ? a->detail : "", b->detail ? b->detail : "");
}

static void finish_finding(struct tp_finding *finding)
{
    free(finding->subject);
    free(finding->text);
    free(finding->detail);
}

/* A shader that fails in each of its variants is told of once. */
void tp_findings_sort(struct tp_findings *findings)
{
    TP_SORT(*findings, in_order);
    size_t kept = 0;
    TP_EACH (finding, *findings) {
        if (kept && in_order(&findings->items[kept - 1], finding) == 0)
            finish_finding(finding);
        else
            findings->items[kept++] = *finding;
    }
    findings->count = kept;
}

void tp_findings_finish(struct tp_findings *findings)
{
    TP_EACH (finding, *findings)
        finish_finding(finding);
    free(findings->items);
    *findings = (struct tp_findings){0};
}
