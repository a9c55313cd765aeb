#include "harness/lab/results.h"

#include <math.h>
#include <string.h>

#define USUAL_FOLDER "scenes"

void tp_cell_forget_files(struct tp_cell *cell)
{
    TP_EACH (file, cell->files)
        free(file->path);
    cell->files.count = 0;
}

void tp_cell_forget_samples(struct tp_cell *cell)
{
    TP_EACH (round, cell->rounds) {
        free(round->ended);
        tp_host_state_finish(&round->host);
    }
    cell->rounds.count = 0;
    tp_timings_finish(&cell->timings);
    cell->timings.frame.name = tp_format("frame");
}

void tp_cell_finish(struct tp_cell *cell)
{
    tp_cell_forget_files(cell);
    tp_cell_forget_samples(cell);
    free(cell->scene);
    free(cell->folder);
    cJSON_Delete(cell->values);
    free(cell->files.items);
    tp_conditions_finish(&cell->conditions);
    tp_strings_finish(&cell->frame.warnings);
    tp_named_numbers_finish(&cell->budgets.passes);
    tp_strings_finish(&cell->budgets.excesses);
    free(cell->rounds.items);
    tp_timings_finish(&cell->timings);
    free(cell->error);
    *cell = (struct tp_cell){0};
}

void tp_sweep_results_finish(struct tp_sweep_results *results)
{
    TP_EACH (cell, results->cells)
        tp_cell_finish(cell);
    free(results->cells.items);
    free(results->release);
    free(results->label);
    free(results->started);
    *results = (struct tp_sweep_results){0};
}

bool tp_cell_is_measured(const struct tp_cell *cell)
{
    return cell->timings.frame.ms.count > 0;
}

char *tp_cell_scene_name(const struct tp_cell *cell)
{
    if (!cell->folder || strcmp(cell->folder, USUAL_FOLDER) == 0)
        return tp_format("%s", cell->scene);
    return tp_format("%s/%s", cell->folder, cell->scene);
}

char *tp_cell_values(const struct tp_cell *cell)
{
    struct tp_buffer text = {0};
    tp_buffer_extend(&text, 0);
    const cJSON *value = NULL;
    cJSON_ArrayForEach (value, cell->values) {
        char *printed = cJSON_PrintUnformatted(value);
        tp_buffer_printf(&text, "%s%s=%s", text.size ? " " : "", value->string,
                         cJSON_IsString(value) ? value->valuestring : printed);
        free(printed);
    }
    return text.data;
}

char *tp_cell_subject(const struct tp_cell *cell)
{
    char *name = tp_cell_scene_name(cell);
    char *values = tp_cell_values(cell);
    char *subject = tp_format("%s %s %dx%d%s%s", name, cell->conditions.tier, cell->width,
                              cell->height, *values ? " " : "", values);
    free(values);
    free(name);
    return subject;
}

char *tp_cell_title(const struct tp_cell *cell)
{
    char *subject = tp_cell_subject(cell);
    char *title = tp_format("%s on %s", subject, cell->conditions.device.id);
    free(subject);
    return title;
}

double tp_cell_load(const struct tp_cell *cell)
{
    double highest = NAN;
    TP_EACH (round, cell->rounds)
        highest = fmax(highest, round->host.load);
    return highest;
}

double tp_cell_temperature(const struct tp_cell *cell)
{
    double highest = NAN;
    TP_EACH (round, cell->rounds)
        highest = fmax(highest, tp_host_temperature(&round->host));
    return highest;
}
