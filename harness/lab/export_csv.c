/* RFC 4180, with a row for the frame and for each pass of each cell, and a column for each field
 * that was varied. */
#include <math.h>
#include <string.h>

#include "common/json.h"
#include "harness/lab/budget.h"
#include "harness/lab/export.h"

/* Each entry is written with the comma that follows it. */
static void add_text(struct tp_buffer *csv, const char *text)
{
    bool is_formula = *text && strchr("=+-@\t\r", *text); /* to a spreadsheet */
    const char *quote = strpbrk(text, ",;\"\r\n") ? "\"" : "";
    tp_buffer_printf(csv, "%s%s", quote, is_formula ? "'" : "");
    for (; *text; text++)
        tp_buffer_append(csv, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    tp_buffer_printf(csv, "%s,", quote);
}

static void add_number(struct tp_buffer *csv, double number)
{
    if (isfinite(number))
        tp_buffer_printf(csv, "%.12g", number);
    tp_buffer_printf(csv, ",");
}

static void add_json(struct tp_buffer *csv, const cJSON *value)
{
    if (!value || cJSON_IsNumber(value)) {
        add_number(csv, cJSON_GetNumberValue(value));
        return;
    }
    char *printed = cJSON_PrintUnformatted(value);
    add_text(csv, cJSON_IsString(value) ? value->valuestring : printed);
    free(printed);
}

static void end_row(struct tp_buffer *csv)
{
    tp_buffer_truncate(csv, csv->size - 1);
    tp_buffer_printf(csv, "\r\n");
}

static void add_header(struct tp_buffer *csv, const struct tp_strings *pointers)
{
    tp_buffer_printf(csv, "scene,tier,device,width,height,");
    TP_EACH (pointer, *pointers)
        add_text(csv, *pointer);
    tp_buffer_printf(csv, "pass,samples,median_ms,min_ms,p95_ms,max_ms,budget_ms,cached,draws,"
                          "triangles,target_bytes,clock,renderer,driver,machine,load,"
                          "temperature_c,error\r\n");
}

static void add_series(struct tp_buffer *csv, const struct tp_cell *cell,
                       const struct tp_series *series)
{
    static const double quantiles[] = {0.5, 0, 0.95, 1};
    add_text(csv, series->name);
    add_number(csv, (double)series->ms.count);
    for (size_t i = 0; i < TP_COUNT(quantiles); i++)
        add_number(csv, series->ms.count ? tp_quantile(&series->ms, quantiles[i]) : nan(""));
    add_number(csv, tp_cell_budget(cell, series));
    if (series == &cell->timings.frame) {
        tp_buffer_printf(csv, ",,,");
        add_number(csv, cell->frame.target_bytes);
    } else {
        tp_buffer_printf(csv, "%s,%.0f,%.0f,,", series->cached ? "true" : "false", series->draws,
                         series->triangles);
    }
}

static void add_row(struct tp_buffer *csv, const struct tp_strings *pointers,
                    const struct tp_cell *cell, const struct tp_series *series)
{
    char *name = tp_cell_scene_name(cell);
    add_text(csv, name);
    free(name);
    add_text(csv, cell->conditions.tier);
    add_text(csv, cell->conditions.device.id);
    add_number(csv, cell->width);
    add_number(csv, cell->height);
    TP_EACH (pointer, *pointers)
        add_json(csv, tp_json_member(cell->values, *pointer));
    add_series(csv, cell, series);
    add_text(csv, cell->conditions.clock);
    add_text(csv, cell->conditions.device.renderer);
    add_text(csv, cell->conditions.device.version);
    add_text(csv, cell->conditions.machine);
    add_number(csv, tp_cell_load(cell));
    add_number(csv, tp_cell_temperature(cell));
    add_text(csv, cell->error ? cell->error : "");
    end_row(csv);
}

void tp_export_csv(const struct tp_sweep_results *results, struct tp_buffer *text)
{
    /* Every cell of a sweep varies the same fields. */
    struct tp_strings pointers = {0};
    const cJSON *values = results->cells.count ? results->cells.items[0].values : NULL;
    const cJSON *value = NULL;
    cJSON_ArrayForEach (value, values)
        TP_PUSH(pointers, tp_format("%s", value->string));

    add_header(text, &pointers);
    TP_EACH (cell, results->cells) {
        add_row(text, &pointers, cell, &cell->timings.frame);
        TP_EACH (pass, cell->timings.passes)
            add_row(text, &pointers, cell, pass);
    }
    tp_strings_finish(&pointers);
}
