/* A report of costs for a terminal. */
#include <string.h>
#include <sys/param.h>

#include "harness/cost/report.h"
#include "harness/lab/columns.h"

enum {
    MOST_COLUMNS = 16,
    LONGEST_VARIANT = 60,
};

struct printer {
    FILE *stream;
    size_t rows;
    const struct tp_cost_sheet *sheet;
};

static void print_line(FILE *stream, char *line)
{
    fprintf(stream, "%s\n", tp_printable(line));
    free(line);
}

static void print_rest(const struct printer *printer, size_t count)
{
    if (count > printer->rows)
        fprintf(printer->stream, "  and %zu more\n", count - printer->rows);
}

static void add_row(struct tp_columns *columns, const struct tp_cost_sheet *sheet,
                    const struct tp_cost_row *row, bool is_pass)
{
    tp_columns_add(columns, "  %s%s%s%s", row->name, row->groups.count ? " in " : "",
                   row->groups.count ? row->groups.items[0] : "", row->cached ? " (cached)" : "");
    tp_columns_add(columns, "%s", tp_amount_exact(row->counts[TP_DRAWS]).text);
    tp_columns_add(columns, "%s", tp_amount_exact(row->counts[TP_TRIANGLES]).text);
    tp_columns_add(columns, "%s", tp_amount_exact(row->counts[TP_SMALL_TRIANGLES]).text);
    tp_columns_add(columns, "%s", tp_amount_exact(row->counts[TP_FRAGMENTS]).text);
    for (enum tp_count count = TP_OBJECT_COUNTS; is_pass && count < TP_PASS_COUNTS; count++)
        tp_columns_add(columns, "%s",
                       tp_amount_rough(row->counts[count], tp_count_is_bytes(count)).text);
    TP_EACH_PHONE (phone, sheet->phones)
        tp_columns_add(columns, "%s", tp_work_text(row, *phone).text);
}

/* Passes are all listed, in their order. */
static void print_rows(const struct printer *printer, const struct tp_cost_rows *rows,
                       const char *noun)
{
    const struct tp_cost_sheet *sheet = printer->sheet;
    bool is_pass = rows == &sheet->passes;
    if (!rows->count)
        return;
    char alignments[MOST_COLUMNS + 1] = "l";
    memset(alignments + 1, 'r', (is_pass ? 8 : 4) + sheet->phones.count);
    struct tp_columns columns = {alignments};
    tp_columns_add_row(&columns, TP_NAMES(noun, "draws", "triangles", "small", "fragments"));
    if (is_pass)
        tp_columns_add_row(&columns, TP_NAMES("programs", "textures", "loaded", "stored"));
    TP_EACH_PHONE (phone, sheet->phones)
        tp_columns_add(&columns, "%s work", (*phone)->id);
    const struct tp_cost_row **dearest = tp_dearest_rows(sheet, rows);
    for (size_t i = 0; i < rows->count && (is_pass || i < printer->rows); i++)
        add_row(&columns, sheet, is_pass ? &rows->items[i] : dearest[i], is_pass);
    free(dearest);
    if (is_pass)
        add_row(&columns, sheet, &sheet->frame, true);
    fputc('\n', printer->stream);
    tp_columns_flush(&columns, printer->stream);
    print_rest(printer, is_pass ? 0 : rows->count);
}

static void add_memory(struct tp_columns *columns, const char *noun, double bytes,
                       const struct tp_resources *resources)
{
    tp_columns_add(columns, "  %s", noun);
    tp_columns_add(columns, "%s", tp_amount_rough(bytes, true).text);
    struct tp_buffer largest = {0};
    for (size_t i = 0; i < MIN(resources->count, 3); i++)
        tp_buffer_printf(&largest, "%s%s %s", i ? ", " : "", resources->items[i].name,
                         tp_amount_rough(resources->items[i].bytes, true).text);
    tp_columns_add(columns, "%s", tp_buffer_text(&largest));
    tp_buffer_finish(&largest);
}

static void print_memory(const struct printer *printer)
{
    const struct tp_cost_sheet *sheet = printer->sheet;
    struct tp_columns columns = {"lrl"};
    tp_columns_add_row(&columns, TP_NAMES("memory", "in all", "the largest"));
    add_memory(&columns, "textures", sheet->frame.counts[TP_TEXTURE_BYTES], &sheet->textures);
    add_memory(&columns, "meshes", sheet->frame.counts[TP_MESH_BYTES], &sheet->meshes);
    add_memory(&columns, "targets", sheet->frame.counts[TP_TARGET_BYTES], &sheet->targets);
    fputc('\n', printer->stream);
    tp_columns_flush(&columns, printer->stream);
}

static void add_figure(struct tp_columns *columns, double figure, bool known, bool loops)
{
    tp_columns_add(columns, "%s%s", known ? tp_amount_exact(figure).text : "-", loops ? "+" : "");
}

static void print_programs(const struct printer *printer, const struct tp_phone *phone)
{
    const struct tp_program_costs *programs = &printer->sheet->programs[tp_phone_index(phone)];
    struct tp_columns columns = {"llrrrrrrl"};
    tp_columns_add(&columns, "%s, in %s", phone->title, tp_phone_unit(phone));
    tp_columns_add_row(&columns, TP_NAMES("pass", "instructions", "cycles", "spills", "threads",
                                          "a vertex", "work", "variant"));
    for (size_t i = 0; i < MIN(programs->count, printer->rows); i++) {
        const struct tp_program_cost *program = &programs->items[i];
        const struct tp_stage_figures *stage = &program->fragment;
        bool known = !program->reason;
        tp_columns_add(&columns, "  %s", program->name);
        tp_columns_add(&columns, "%s%s", program->pass, program->cached ? " (cached)" : "");
        add_figure(&columns, stage->instructions, known, stage->loops);
        add_figure(&columns, stage->cycles, known && phone->reports_cycles,
                   stage->loops && phone->reports_cycles);
        add_figure(&columns, tp_program_spills(program), known, false);
        add_figure(&columns, stage->threads, stage->threads > 0, false);
        add_figure(&columns, tp_stage_cost(&program->vertex, phone), known, program->vertex.loops);
        tp_columns_add(&columns, "%s%s",
                       known && program->vertices > 0 ? tp_amount_rough(program->work, false).text
                                                      : "-",
                       program->work > 0 && tp_program_loops(program) ? "+" : "");
        tp_columns_add(&columns, "%.*s%s", LONGEST_VARIANT, program->variant,
                       strlen(program->variant) > LONGEST_VARIANT ? "..." : "");
    }
    fputc('\n', printer->stream);
    tp_columns_flush(&columns, printer->stream);
    print_rest(printer, programs->count);
}

static void print_tables(const struct printer *printer, bool only_programs)
{
    const struct tp_cost_sheet *sheet = printer->sheet;
    if (!only_programs) {
        print_rows(printer, &sheet->passes, "pass");
        print_rows(printer, &sheet->objects, "object");
        print_rows(printer, &sheet->materials, "material");
        print_memory(printer);
    }
    TP_EACH_PHONE (phone, sheet->phones)
        print_programs(printer, *phone);
    fputc('\n', printer->stream);
}

static void print_finding(FILE *stream, const char *title, const struct tp_finding *finding)
{
    char *line = tp_finding_line(finding);
    char *rest = line;
    print_line(stream, tp_format("%s: %s: %s", tp_finding_names[finding->kind].label, title,
                                 strsep(&rest, "\n")));
    while (rest)
        print_line(stream, tp_format("    %s", strsep(&rest, "\n")));
    free(line);
}

/* All that fail, and some of each other kind. */
static void print_findings(const struct printer *printer, const struct tp_cost_cell *cell,
                           bool failing)
{
    size_t counts[TP_FINDING_KINDS] = {0};
    size_t left_out = 0;
    TP_EACH (finding, cell->findings) {
        if (tp_finding_fails(finding) != failing)
            continue;
        if (failing || counts[finding->kind]++ < 4 * printer->rows)
            print_finding(printer->stream, cell->title, finding);
        else
            left_out++;
    }
    if (left_out)
        fprintf(printer->stream, "and %zu more, which a greater --rows shows\n", left_out);
}

static void print_verdict(const struct tp_cost_report *report, FILE *stream)
{
    size_t failed = 0;
    bool moved = false;
    TP_EACH (cell, report->cells) {
        failed += tp_cost_cell_exit(cell) != TP_EXIT_PASSED;
        TP_EACH (finding, cell->findings)
            moved |= finding->kind == TP_FINDING_MOVED;
    }
    const char *noun = report->cells.count == 1 ? "cell" : "cells";
    if (failed)
        fprintf(stream, "%zu of %zu %s failed.\n", failed, report->cells.count, noun);
    else
        fprintf(stream, "%zu %s passed%s.\n", report->cells.count, noun,
                report->base && !moved ? ", and nothing moved" : "");
}

void tp_cost_report_print(const struct tp_cost_report *report, size_t rows, FILE *stream)
{
    bool compiled = false;
    struct printer printer = {stream, rows};
    TP_EACH (cell, report->cells) {
        printer.sheet = &cell->costing.sheet;
        compiled |= printer.sheet->phones.count > 0;
        if (!cell->planned->error && !report->base) {
            print_line(stream, tp_format("== %s", cell->title));
            print_tables(&printer, report->only_programs);
        }
        print_findings(&printer, cell, false);
    }
    if (compiled)
        fprintf(stream, "%s\n%s", TP_MODEL_NOTE, report->base ? "" : TP_LOOP_NOTE "\n");
    TP_EACH (cell, report->cells)
        print_findings(&printer, cell, true);
    print_verdict(report, stream);
}
