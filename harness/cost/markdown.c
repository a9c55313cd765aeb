/* A report of costs for a pull request. */
#include <sys/param.h>

#include "harness/cost/report.h"
#include "harness/markup.h"

enum {
    /* Sections stop at these sizes, which keeps it within the 65,536 characters of a comment on
     * GitHub. */
    FAILURES_END = 25000,
    CELLS_END = 35000,
    OTHERS_END = 50000,
    DEAREST_END = 58000,
    DEAREST_ROWS = 3,
};

static void append_finding(struct tp_buffer *out, const struct tp_cost_cell *cell,
                           const struct tp_finding *finding)
{
    const char *strength = tp_finding_fails(finding) ? "**" : "";
    tp_buffer_printf(out, "| %s%s%s | ", strength, tp_finding_names[finding->kind].label, strength);
    tp_markdown_code(out, cell->title, true);
    tp_buffer_printf(out, " | ");
    tp_markdown_code(out, finding->subject, true);
    tp_buffer_printf(out, "%s%s: %s ", finding->phone ? ", " : "",
                     finding->phone ? finding->phone->title : "", finding->text);
    tp_markdown_code(out, finding->detail ? finding->detail : "", true);
    tp_buffer_printf(out, " |\n");
}

static void append_error(struct tp_buffer *out, const struct tp_cost_cell *cell)
{
    tp_buffer_printf(out, "| **error** | ");
    tp_markdown_code(out, cell->title, true);
    tp_buffer_printf(out, " | ");
    tp_markdown_code(out, cell->planned->error, true);
    tp_buffer_printf(out, " |\n");
}

static void append_rest(struct tp_buffer *out, size_t left_out)
{
    if (left_out)
        tp_buffer_printf(out, "\nAnd %zu more.\n", left_out);
}

static void append_findings(struct tp_buffer *out, const struct tp_cost_report *report,
                            bool failing)
{
    size_t start = out->size;
    tp_buffer_printf(out, "\n%s| | Cell | What |\n| --- | --- | --- |\n",
                     failing ? "" : "### Also\n\n");
    size_t empty = out->size;
    size_t end = failing ? FAILURES_END : OTHERS_END;
    size_t left_out = 0;
    TP_EACH (cell, report->cells) {
        if (failing && cell->planned->error && out->size < end)
            append_error(out, cell);
        else
            left_out += failing && cell->planned->error;
        TP_EACH (finding, cell->findings) {
            if (tp_finding_fails(finding) == failing && out->size < end)
                append_finding(out, cell, finding);
            else
                left_out += tp_finding_fails(finding) == failing;
        }
    }
    if (out->size == empty)
        tp_buffer_truncate(out, start);
    append_rest(out, left_out);
}

static void append_cell(struct tp_buffer *out, const struct tp_cost_cell *cell)
{
    static const enum tp_count shown[] = {TP_DRAWS,         TP_TRIANGLES,  TP_FRAGMENTS,
                                          TP_TEXTURE_BYTES, TP_MESH_BYTES, TP_TARGET_BYTES};
    const struct tp_cost_sheet *sheet = &cell->costing.sheet;
    tp_buffer_printf(out, "| ");
    tp_markdown_code(out, cell->title, true);
    for (size_t i = 0; i < TP_COUNT(shown); i++)
        tp_buffer_printf(
            out, " | %s",
            tp_amount_rough(sheet->frame.counts[shown[i]], tp_count_is_bytes(shown[i])).text);
    tp_buffer_printf(out, " | ");
    TP_EACH_PHONE (phone, sheet->phones)
        tp_buffer_printf(out, "%s%s: %s %s", phone == sheet->phones.items ? "" : "<br>",
                         (*phone)->title, tp_work_text(&sheet->frame, *phone).text,
                         tp_phone_unit(*phone));
    tp_buffer_printf(out, " |\n");
}

static void append_cells(struct tp_buffer *out, const struct tp_cost_report *report)
{
    tp_buffer_printf(out,
                     "\n| Cell | Draws | Triangles | Fragments | Textures | Meshes | Targets | "
                     "Modelled work |\n| --- | --: | --: | --: | --: | --: | --: | --- |\n");
    size_t left_out = 0;
    TP_EACH (cell, report->cells) {
        if (out->size >= CELLS_END)
            left_out++;
        else if (!cell->planned->error)
            append_cell(out, cell);
    }
    append_rest(out, left_out);
}

static void append_dearest_rows(struct tp_buffer *out, const struct tp_cost_sheet *sheet,
                                const struct tp_cost_rows *rows)
{
    const struct tp_cost_row **dearest = tp_dearest_rows(sheet, rows);
    tp_buffer_printf(out, " | ");
    for (size_t i = 0; i < MIN(rows->count, DEAREST_ROWS) && !dearest[i]->cached; i++) {
        tp_buffer_printf(out, "%s", i ? "<br>" : "");
        tp_markdown_code(out, dearest[i]->name, true);
        if (dearest[i]->groups.count) {
            tp_buffer_printf(out, " in ");
            tp_markdown_code(out, dearest[i]->groups.items[0], true);
        }
        tp_buffer_printf(out, " %s",
                         sheet->phones.count
                             ? tp_work_text(dearest[i], sheet->phones.items[0]).text
                             : tp_amount_rough(dearest[i]->counts[TP_FRAGMENTS], false).text);
    }
    free(dearest);
}

static void append_dearest(struct tp_buffer *out, const struct tp_cost_report *report)
{
    tp_buffer_printf(out, "\n### The dearest\n\n| Cell | By | Passes | Materials | Objects |\n"
                          "| --- | --- | --- | --- | --- |\n");
    TP_EACH (cell, report->cells) {
        const struct tp_cost_sheet *sheet = &cell->costing.sheet;
        if (cell->planned->error || out->size >= DEAREST_END)
            continue;
        tp_buffer_printf(out, "| ");
        tp_markdown_code(out, cell->title, true);
        tp_buffer_printf(out, " | %s%s", sheet->phones.count ? "Work on " : "Fragments",
                         sheet->phones.count ? sheet->phones.items[0]->title : "");
        append_dearest_rows(out, sheet, &sheet->passes);
        append_dearest_rows(out, sheet, &sheet->materials);
        append_dearest_rows(out, sheet, &sheet->objects);
        tp_buffer_printf(out, " |\n");
    }
}

void tp_cost_report_markdown(const struct tp_cost_report *report, struct tp_buffer *out)
{
    tp_buffer_printf(out, "## tidepool cost %s\n",
                     tp_cost_report_exit(report) == TP_EXIT_PASSED ? "passed" : "failed");
    if (report->base) {
        tp_buffer_printf(out, "\nAgainst ");
        tp_markdown_code(out, report->base, false);
        tp_buffer_printf(out, ", with a threshold of %g%%.\n", report->threshold);
    }
    append_findings(out, report, true);
    append_cells(out, report);
    append_findings(out, report, false);
    append_dearest(out, report);
    tp_buffer_printf(out, "\n%s %s\n", TP_MODEL_NOTE, TP_LOOP_NOTE);
}
