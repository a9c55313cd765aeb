/* A report of costs as JUnit: a test case for each cell, classed by tier. */
#include "harness/cost/report.h"
#include "harness/markup.h"

static void append_findings(struct tp_buffer *xml, const struct tp_cost_cell *cell, bool failing)
{
    TP_EACH (finding, cell->findings) {
        if (tp_finding_fails(finding) != failing)
            continue;
        char *line = tp_finding_line(finding);
        tp_buffer_printf(xml, "%s: ", tp_finding_names[finding->kind].label);
        tp_xml_text(xml, line);
        tp_buffer_printf(xml, "\n");
        free(line);
    }
}

static void append_case(struct tp_buffer *xml, const struct tp_cost_cell *cell)
{
    tp_buffer_printf(xml, "    <testcase");
    tp_xml_attribute(xml, "classname", cell->planned->conditions.tier);
    tp_xml_attribute(xml, "name", cell->title);
    tp_buffer_printf(xml, ">\n");
    if (cell->planned->error) {
        tp_buffer_printf(xml, "      <error");
        tp_xml_attribute(xml, "message", cell->planned->error);
        tp_buffer_printf(xml, "/>\n");
    } else if (tp_cost_cell_exit(cell) != TP_EXIT_PASSED) {
        char *first = tp_finding_line(cell->findings.items);
        tp_buffer_printf(xml, "      <failure");
        tp_xml_attribute(xml, "type", tp_finding_names[cell->findings.items->kind].id);
        tp_xml_attribute(xml, "message", first);
        tp_buffer_printf(xml, ">");
        append_findings(xml, cell, true);
        tp_buffer_printf(xml, "</failure>\n");
        free(first);
    }
    tp_buffer_printf(xml, "      <system-out>");
    append_findings(xml, cell, false);
    tp_buffer_printf(xml, "</system-out>\n    </testcase>\n");
}

void tp_cost_report_junit(const struct tp_cost_report *report, struct tp_buffer *xml)
{
    struct tp_junit_totals totals = {"tidepool cost", report->cells.count};
    TP_EACH (cell, report->cells) {
        totals.failures += tp_cost_cell_exit(cell) == TP_EXIT_DIFFERENT;
        totals.errors += cell->planned->error != NULL;
    }
    tp_junit_open(xml, &totals);
    TP_EACH (cell, report->cells)
        append_case(xml, cell);
    tp_junit_close(xml);
}
