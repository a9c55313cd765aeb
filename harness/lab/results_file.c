#include "harness/lab/results_file.h"

#include <stdio.h>
#include <string.h>

#include "common/json.h"
#include "common/version.h"
#include "harness/lab/folders.h"

#define FORMAT_NAME "tidepool-sweep"

enum {
    OLDEST_VERSION = 1,
    FORMAT_VERSION = 2
};

/* Tools such as jq may have put "format" last, so `sweep` parses the file before replacing it. */
const struct tp_output_kind tp_sweep_output = {"the results of `tidepool sweep`", TP_NAMES("{"),
                                               "\"cells\""};

static struct tp_digest_text parse_digest(const cJSON *json, const char *key)
{
    struct tp_digest_text digest;
    snprintf(digest.hex, sizeof(digest.hex), "%s", tp_json_text(json, key));
    return digest;
}

static void parse_lists(const cJSON *json, struct tp_cell *cell)
{
    const cJSON *files = tp_json_member(json, "files");
    const cJSON *rounds = tp_json_member(json, "rounds");
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, files) {
        TP_PUSH(cell->files, (struct tp_cell_file){tp_json_copy_text(item, "path"),
                                                   parse_digest(item, "sha256")});
    }
    const cJSON *excesses = tp_json_member(tp_json_member(json, "budgets"), "excesses");
    cell->budgets.counted = excesses;
    cJSON_ArrayForEach (item, excesses) {
        if (cJSON_IsString(item))
            TP_PUSH(cell->budgets.excesses, tp_format("%s", item->valuestring));
    }
    cJSON_ArrayForEach (item, rounds) {
        TP_PUSH(cell->rounds, (struct tp_round){tp_json_copy_text(item, "ended"),
                                                tp_json_integer(item, "dropped"),
                                                tp_host_state_parse(tp_json_member(item, "host"))});
    }
}

/* Version 1 has no "folder". Its "scene" is a path where two scenes of the sweep shared a name. */
static void parse_scene(const cJSON *json, struct tp_cell *cell)
{
    const char *scene = tp_json_text(json, "scene");
    bool has_folder = tp_json_member(json, "folder");
    cell->scene = tp_format("%s", has_folder ? scene : tp_path_name(scene));
    if (has_folder)
        cell->folder = tp_json_copy_text(json, "folder");
    else if (strchr(scene, '/'))
        cell->folder = tp_scene_folder(scene);
}

/* Finish the cell even on failure. */
static bool parse_cell(const cJSON *json, struct tp_cell *cell, struct tp_error *error)
{
    const cJSON *budgets = tp_json_member(json, "budgets");
    *cell = (struct tp_cell){
        .width = tp_json_integer(json, "width"),
        .height = tp_json_integer(json, "height"),
        .values = cJSON_Duplicate(tp_json_member(json, "values"), true),
        .input = parse_digest(json, "input"),
        .conditions = tp_conditions_parse(json),
        .frame = tp_frame_facts_parse(json),
        .budgets.frame = tp_json_number_or_nan(budgets, "frame"),
        .budgets.passes = tp_named_numbers_parse(tp_json_member(budgets, "passes")),
        .error = tp_json_member(json, "error") ? tp_json_copy_text(json, "error") : NULL,
        .farm_failed = strcmp(tp_json_text(json, "fault"), "farm") == 0,
    };
    parse_scene(json, cell);
    parse_lists(json, cell);
    if (!*cell->scene || !*cell->conditions.tier || !*cell->conditions.device.id)
        return TP_REJECT(error, "a cell needs a scene, a tier and a device's id");
    if (!cJSON_IsObject(cell->values))
        return TP_REJECT(error, "\"values\" must be an object");
    if (cJSON_GetArraySize(tp_json_member(json, "frame_ms")) > TP_MAX_CELL_FRAMES)
        return TP_REJECT(error, "a cell may have at most %d frames", TP_MAX_CELL_FRAMES);
    return tp_timings_parse(json, &cell->timings, error);
}

static bool check_format(const cJSON *json, struct tp_error *error)
{
    if (strcmp(tp_json_text(json, "format"), FORMAT_NAME) != 0)
        return TP_REJECT(error, "these are not the results of `tidepool sweep`");
    if (!cJSON_IsNumber(tp_json_member(json, "version")))
        return TP_REJECT(error, "/version: expected a number");
    double version = tp_json_number(json, "version");
    if (version != OLDEST_VERSION && version != FORMAT_VERSION) {
        return TP_REJECT(error, "sweep results of version %g; tidepool %s reads versions %d to %d",
                         version, TP_VERSION, OLDEST_VERSION, FORMAT_VERSION);
    }
    const cJSON *cells = tp_json_member(json, "cells");
    return (cJSON_IsArray(cells) && cJSON_GetArraySize(cells) <= TP_MAX_CELLS) ||
           TP_REJECT(error, "\"cells\" must be a list of at most %d", TP_MAX_CELLS);
}

static bool parse_results(const cJSON *json, struct tp_sweep_results *results,
                          struct tp_error *error)
{
    const cJSON *settings = tp_json_member(json, "settings");
    *results = (struct tp_sweep_results){
        .release = tp_json_copy_text(json, "tidepool"),
        .label = tp_json_copy_text(json, "label"),
        .started = tp_json_copy_text(json, "started"),
        .complete = tp_json_flag(json, "complete"),
        .settings.frames = tp_json_integer(settings, "frames"),
        .settings.warmup = tp_json_integer(settings, "warmup"),
        .settings.rounds = tp_json_integer(settings, "rounds"),
        .settings.step = tp_json_number(settings, "step"),
        .settings.cold = tp_json_flag(settings, "cold"),
        .settings.cpu_time = tp_json_flag(settings, "cpu_time"),
    };
    const cJSON *cells = tp_json_member(json, "cells");
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, cells) {
        struct tp_cell cell;
        bool parsed = parse_cell(item, &cell, error);
        TP_PUSH(results->cells, cell);
        if (!parsed) {
            tp_error_prefix(error, "/cells/%zu", results->cells.count - 1);
            return false;
        }
    }
    return true;
}

bool tp_sweep_results_parse(struct tp_bytes text, struct tp_sweep_results *results,
                            struct tp_error *error)
{
    cJSON *json = tp_json_parse(text, error);
    bool parsed = json && check_format(json, error) && parse_results(json, results, error);
    cJSON_Delete(json);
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

cJSON *tp_sweep_settings_to_json(const struct tp_sweep_settings *settings)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "frames", settings->frames);
    cJSON_AddNumberToObject(json, "warmup", settings->warmup);
    cJSON_AddBoolToObject(json, "cold", settings->cold);
    cJSON_AddBoolToObject(json, "cpu_time", settings->cpu_time);
    cJSON_AddNumberToObject(json, "step", settings->step);
    cJSON_AddNumberToObject(json, "rounds", settings->rounds);
    return json;
}

void tp_sweep_header_write(const struct tp_sweep_results *results, cJSON *json)
{
    tp_json_add_text(json, "tidepool", results->release);
    tp_json_add_text(json, "label", results->label);
    tp_json_add_text(json, "started", results->started);
    cJSON_AddItemToObject(json, "settings", tp_sweep_settings_to_json(&results->settings));
    cJSON_AddBoolToObject(json, "complete", results->complete);
}

void tp_cell_identity_write(const struct tp_cell *cell, cJSON *json)
{
    tp_json_add_text(json, "scene", cell->scene);
    if (cell->folder)
        tp_json_add_text(json, "folder", cell->folder);
    cJSON_AddNumberToObject(json, "width", cell->width);
    cJSON_AddNumberToObject(json, "height", cell->height);
    cJSON_AddItemToObject(json, "values", cJSON_Duplicate(cell->values, true));
    tp_conditions_write(&cell->conditions, json);
}

static void write_lists(const struct tp_cell *cell, cJSON *json)
{
    cJSON *files = cJSON_AddArrayToObject(json, "files");
    TP_EACH (file, cell->files) {
        cJSON *item = cJSON_CreateObject();
        tp_json_add_text(item, "path", file->path);
        tp_json_add_text(item, "sha256", file->sha256.hex);
        cJSON_AddItemToArray(files, item);
    }
    cJSON *rounds = cJSON_AddArrayToObject(json, "rounds");
    TP_EACH (round, cell->rounds) {
        cJSON *item = cJSON_CreateObject();
        tp_json_add_text(item, "ended", round->ended);
        cJSON_AddNumberToObject(item, "dropped", round->dropped);
        cJSON_AddItemToObject(item, "host", tp_host_state_to_json(&round->host));
        cJSON_AddItemToArray(rounds, item);
    }
}

void tp_cell_excesses_write(const struct tp_cell *cell, cJSON *json)
{
    cJSON *list = cell->budgets.counted ? cJSON_AddArrayToObject(json, "excesses") : NULL;
    TP_EACH (excess, cell->budgets.excesses)
        cJSON_AddItemToArray(list, tp_json_create_text(*excess));
}

cJSON *tp_cell_describe(const struct tp_cell *cell)
{
    cJSON *json = cJSON_CreateObject();
    tp_cell_identity_write(cell, json);
    tp_json_add_known_text(json, "input", cell->input.hex);
    if (tp_cell_is_measured(cell)) {
        tp_frame_facts_write(&cell->frame, json);
        write_lists(cell, json);
    }
    cJSON *budgets = cJSON_AddObjectToObject(json, "budgets");
    tp_json_add_known_number(budgets, "frame", cell->budgets.frame);
    cJSON_AddItemToObject(budgets, "passes", tp_named_numbers_to_json(&cell->budgets.passes));
    tp_cell_excesses_write(cell, budgets);
    if (cell->error) {
        tp_json_add_text(json, "error", cell->error);
        cJSON_AddStringToObject(json, "fault", cell->farm_failed ? "farm" : "input");
    }
    return json;
}

bool tp_sweep_results_write(const char *path, const struct tp_sweep_results *results,
                            struct tp_error *error)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "format", FORMAT_NAME);
    cJSON_AddNumberToObject(json, "version", FORMAT_VERSION);
    tp_sweep_header_write(results, json);
    cJSON *cells = cJSON_AddArrayToObject(json, "cells");
    TP_EACH (cell, results->cells) {
        cJSON *item = tp_cell_describe(cell);
        tp_timings_write(&cell->timings, item);
        cJSON_AddItemToArray(cells, item);
    }
    bool written = tp_json_write_file(path, json, error);
    cJSON_Delete(json);
    return written;
}
