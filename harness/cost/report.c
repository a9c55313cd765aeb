#include "harness/cost/report.h"

#include <string.h>
#include <sys/param.h>

#include "common/json.h"
#include "common/version.h"
#include "harness/outputs.h"
#include "harness/page.h"

extern const struct tp_embedded_file tp_cost_page[];

enum {
    FORMAT_VERSION = 1
};

enum tp_exit tp_cost_cell_exit(const struct tp_cost_cell *cell)
{
    if (cell->planned->error)
        return cell->planned->farm_failed ? TP_EXIT_FARM : TP_EXIT_USAGE;
    return cell->findings.count && tp_finding_fails(cell->findings.items) ? TP_EXIT_DIFFERENT
                                                                          : TP_EXIT_PASSED;
}

enum tp_exit tp_cost_report_exit(const struct tp_cost_report *report)
{
    enum tp_exit code = TP_EXIT_PASSED;
    TP_EACH (cell, report->cells)
        code = MAX(code, tp_cost_cell_exit(cell));
    return code;
}

void tp_cost_report_finish(struct tp_cost_report *report)
{
    TP_EACH (cell, report->cells) {
        free(cell->title);
        tp_costing_finish(&cell->costing);
        tp_findings_finish(&cell->findings);
    }
    free(report->cells.items);
}

static int dearest_first(const void *left, const void *right, void *context)
{
    const struct tp_cost_row *a = *(const struct tp_cost_row *const *)left;
    const struct tp_cost_row *b = *(const struct tp_cost_row *const *)right;
    const struct tp_phone_list *phones = context;
    size_t phone = phones->count ? tp_phone_index(phones->items[0]) : 0;
    int order = TP_ORDER(a->cached, b->cached);
    order = order ? order : TP_ORDER(b->work[phone], a->work[phone]);
    order = order ? order : TP_ORDER(b->counts[TP_FRAGMENTS], a->counts[TP_FRAGMENTS]);
    return order ? order : TP_ORDER(a, b);
}

const struct tp_cost_row **tp_dearest_rows(const struct tp_cost_sheet *sheet,
                                           const struct tp_cost_rows *rows)
{
    const struct tp_cost_row **sorted = tp_alloc(rows->count, sizeof(void *));
    for (size_t i = 0; i < rows->count; i++)
        sorted[i] = &rows->items[i];
    struct tp_phone_list phones = sheet->phones;
    qsort_r(sorted, rows->count, sizeof(void *), dearest_first, &phones);
    return sorted;
}

struct tp_amount tp_work_text(const struct tp_cost_row *row, const struct tp_phone *phone)
{
    struct tp_amount amount = tp_amount_rough(row->work[tp_phone_index(phone)], false);
    if (row->loops[tp_phone_index(phone)])
        amount.text[strlen(amount.text)] = '+';
    return amount;
}

static cJSON *finding_to_json(const struct tp_finding *finding)
{
    cJSON *json = cJSON_CreateObject();
    char *line = tp_finding_line(finding);
    tp_json_add_text(json, "kind", tp_finding_names[finding->kind].id);
    cJSON_AddBoolToObject(json, "fails", tp_finding_fails(finding));
    tp_json_add_text(json, "subject", finding->subject);
    if (finding->phone)
        tp_json_add_text(json, "gpu", finding->phone->id);
    tp_json_add_text(json, "message", line);
    free(line);
    return json;
}

static cJSON *cell_to_json(const struct tp_cost_cell *cell)
{
    const struct tp_cell *planned = cell->planned;
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "scene", planned->scene);
    tp_json_add_text(json, "folder", planned->folder);
    tp_json_add_text(json, "tier", planned->conditions.tier);
    cJSON_AddItemToObject(json, "values", cJSON_Duplicate(planned->values, true));
    tp_json_add_text(json, "title", cell->title);
    cJSON_AddBoolToObject(json, "passed", tp_cost_cell_exit(cell) == TP_EXIT_PASSED);
    if (planned->error) {
        tp_json_add_text(json, "error", planned->error);
        return json;
    }
    cJSON *findings = cJSON_AddArrayToObject(json, "findings");
    TP_EACH (finding, cell->findings)
        cJSON_AddItemToArray(findings, finding_to_json(finding));
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, cell->costing.reply) {
        if (tp_name_index(TP_NAMES("tier", "machine", "tidepool"), member->string) < 0)
            cJSON_AddItemToObject(json, member->string, cJSON_Duplicate(member, true));
    }
    return json;
}

cJSON *tp_cost_report_to_json(const struct tp_cost_report *report)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "format", "tidepool-cost");
    cJSON_AddNumberToObject(json, "version", FORMAT_VERSION);
    cJSON_AddStringToObject(json, "tidepool", TP_VERSION);
    cJSON_AddBoolToObject(json, "passed", tp_cost_report_exit(report) == TP_EXIT_PASSED);
    if (report->base) {
        tp_json_add_text(json, "base", report->base);
        cJSON_AddNumberToObject(json, "threshold", report->threshold);
    }
    cJSON *cells = cJSON_AddArrayToObject(json, "cells");
    TP_EACH (cell, report->cells)
        cJSON_AddItemToArray(cells, cell_to_json(cell));
    return json;
}

bool tp_cost_paths_check(const struct tp_cost_paths *paths, struct tp_error *error)
{
    const struct tp_output outputs[] = {
        {paths->html, &(struct tp_output_kind){"a page of costs", TP_NAMES("<!"),
                                               "<title>tidepool cost</title>"}},
        {paths->markdown,
         &(struct tp_output_kind){"a summary of costs", TP_NAMES("## tidepool cost")}},
        {paths->junit, &(struct tp_output_kind){"a JUnit file of costs", TP_NAMES("<?xml"),
                                                "name=\"tidepool cost\""}},
    };
    return tp_outputs_check(outputs, TP_COUNT(outputs), error);
}

static bool write_text(const struct tp_cost_report *report, const char *path,
                       void (*format)(const struct tp_cost_report *, struct tp_buffer *),
                       struct tp_error *error)
{
    struct tp_buffer text = {0};
    format(report, &text);
    bool written = tp_file_write(path, tp_buffer_bytes(&text), error);
    tp_buffer_finish(&text);
    return written;
}

static bool write_page(const struct tp_cost_report *report, const char *path,
                       struct tp_error *error)
{
    cJSON *json = tp_cost_report_to_json(report);
    bool written = tp_page_write(path, tp_cost_page, "cost.html", json, error);
    cJSON_Delete(json);
    return written;
}

bool tp_cost_report_write(const struct tp_cost_report *report, const struct tp_cost_paths *paths,
                          struct tp_error *error)
{
    return tp_cost_paths_check(paths, error) &&
           (!paths->html || write_page(report, paths->html, error)) &&
           (!paths->markdown ||
            write_text(report, paths->markdown, tp_cost_report_markdown, error)) &&
           (!paths->junit || write_text(report, paths->junit, tp_cost_report_junit, error));
}
