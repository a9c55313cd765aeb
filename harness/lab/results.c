#include "harness/lab/results.h"

#include <math.h>
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "common/version.h"

static const char format_name[] = "tidepool-sweep";

static bool parse_cell(struct tp_cell *cell, struct tp_error *error)
{
    if (!*tp_json_text(cell->facts, "scene") || !*tp_json_text(cell->facts, "tier") ||
        !*tp_cell_device(cell, "id"))
        return TP_REJECT(error, "a cell needs a scene, a tier and a device's id");
    if (!cJSON_IsObject(tp_json_member(cell->facts, "values")))
        return TP_REJECT(error, "\"values\" must be an object");
    if (cJSON_GetArraySize(tp_json_member(cell->facts, "frame_ms")) > TP_MAX_CELL_FRAMES)
        return TP_REJECT(error, "a cell may have at most %d frames", TP_MAX_CELL_FRAMES);
    bool parsed = tp_timings_parse(cell->facts, &cell->timings, error);
    cJSON_DeleteItemFromObjectCaseSensitive(cell->facts, "frame_ms");
    cJSON_DeleteItemFromObjectCaseSensitive(cell->facts, "passes");
    return parsed;
}

static bool check_format(const cJSON *json, struct tp_error *error)
{
    if (strcmp(tp_json_text(json, "format"), format_name) != 0)
        return TP_REJECT(error, "these are not the results of `tidepool sweep`");
    if (!cJSON_IsNumber(tp_json_member(json, "version")))
        return TP_REJECT(error, "/version: expected a number");
    double version = tp_json_number(json, "version");
    if (version != TP_SWEEP_VERSION) {
        return TP_REJECT(error, "sweep results of version %g; tidepool %s reads version %d",
                         version, TP_VERSION, TP_SWEEP_VERSION);
    }
    const cJSON *cells = tp_json_member(json, "cells");
    return (cJSON_IsArray(cells) && cJSON_GetArraySize(cells) <= TP_MAX_CELLS) ||
           TP_REJECT(error, "\"cells\" must be a list of at most %d", TP_MAX_CELLS);
}

bool tp_sweep_results_parse(struct tp_bytes text, struct tp_sweep_results *results,
                            struct tp_error *error)
{
    results->facts = tp_json_parse(text, error);
    bool parsed = results->facts && check_format(results->facts, error);
    cJSON *cells = tp_json_member(results->facts, "cells");
    while (parsed && cells->child) {
        struct tp_cell cell = {cJSON_DetachItemViaPointer(cells, cells->child)};
        parsed = parse_cell(&cell, error);
        if (!parsed)
            tp_error_prefix(error, "/cells/%zu", results->cells.count);
        TP_PUSH(results->cells, cell);
    }
    if (!parsed)
        tp_sweep_results_finish(results);
    return parsed;
}

bool tp_sweep_results_read(const char *path, struct tp_sweep_results *results,
                           struct tp_error *error)
{
    struct tp_buffer text = {0};
    if (!tp_file_read(path, &text, error))
        return false;
    bool parsed = tp_sweep_results_parse(tp_buffer_bytes(&text), results, error);
    if (!parsed)
        tp_error_prefix(error, "%s", path);
    tp_buffer_finish(&text);
    return parsed;
}

bool tp_sweep_results_write(const char *path, const struct tp_sweep_results *results,
                            struct tp_error *error)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "format", format_name);
    cJSON_AddNumberToObject(json, "version", TP_SWEEP_VERSION);
    const cJSON *fact = NULL;
    cJSON_ArrayForEach (fact, results->facts)
        tp_json_set(json, fact->string, cJSON_Duplicate(fact, true));
    cJSON *cells = cJSON_CreateArray();
    tp_json_set(json, "cells", cells);
    TP_EACH (cell, results->cells) {
        cJSON *item = cJSON_Duplicate(cell->facts, true);
        tp_timings_write(&cell->timings, item);
        cJSON_AddItemToArray(cells, item);
    }
    bool written = tp_json_write_file(path, json, error);
    cJSON_Delete(json);
    return written;
}

void tp_cell_finish(struct tp_cell *cell)
{
    cJSON_Delete(cell->facts);
    cell->facts = NULL;
    tp_timings_finish(&cell->timings);
}

void tp_sweep_results_finish(struct tp_sweep_results *results)
{
    TP_EACH (cell, results->cells)
        tp_cell_finish(cell);
    free(results->cells.items);
    cJSON_Delete(results->facts);
    *results = (struct tp_sweep_results){0};
}

void tp_cell_forget_samples(struct tp_cell *cell)
{
    cJSON_DeleteItemFromObjectCaseSensitive(cell->facts, "rounds");
    tp_timings_finish(&cell->timings);
    cell->timings.frame.name = tp_format("frame");
}

bool tp_cell_is_measured(const struct tp_cell *cell)
{
    return cell->timings.frame.ms.count > 0;
}

const char *tp_cell_device(const struct tp_cell *cell, const char *key)
{
    return tp_json_text(tp_json_member(cell->facts, "device"), key);
}

char *tp_cell_values(const struct tp_cell *cell)
{
    struct tp_buffer text = {0};
    tp_buffer_extend(&text, 0);
    const cJSON *values = tp_json_member(cell->facts, "values");
    const cJSON *value = NULL;
    cJSON_ArrayForEach (value, values) {
        char *printed = cJSON_PrintUnformatted(value);
        tp_buffer_printf(&text, "%s%s=%s", text.size ? " " : "", value->string,
                         cJSON_IsString(value) ? value->valuestring : printed);
        free(printed);
    }
    return text.data;
}

char *tp_cell_subject(const struct tp_cell *cell)
{
    char *values = tp_cell_values(cell);
    char *subject =
        tp_format("%s %s %dx%d%s%s", tp_json_text(cell->facts, "scene"),
                  tp_json_text(cell->facts, "tier"), tp_json_integer(cell->facts, "width"),
                  tp_json_integer(cell->facts, "height"), *values ? " " : "", values);
    free(values);
    return subject;
}

char *tp_cell_title(const struct tp_cell *cell)
{
    char *subject = tp_cell_subject(cell);
    char *title = tp_format("%s on %s", subject, tp_cell_device(cell, "id"));
    free(subject);
    return title;
}

double tp_host_temperature(const cJSON *host)
{
    double hottest = NAN;
    const cJSON *sensors = tp_json_member(host, "temperatures_c");
    const cJSON *sensor = NULL;
    cJSON_ArrayForEach (sensor, sensors)
        hottest = fmax(hottest, cJSON_GetNumberValue(sensor));
    return hottest;
}

static double host_load(const cJSON *host)
{
    return cJSON_GetNumberValue(tp_json_member(host, "load"));
}

static double highest_reading(const struct tp_cell *cell, double (*read)(const cJSON *host))
{
    double highest = NAN;
    const cJSON *rounds = tp_json_member(cell->facts, "rounds");
    const cJSON *round = NULL;
    cJSON_ArrayForEach (round, rounds)
        highest = fmax(highest, read(tp_json_member(round, "host")));
    return highest;
}

double tp_cell_load(const struct tp_cell *cell)
{
    return highest_reading(cell, host_load);
}

double tp_cell_temperature(const struct tp_cell *cell)
{
    return highest_reading(cell, tp_host_temperature);
}
