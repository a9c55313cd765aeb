#include "harness/lab/resume.h"

#include <string.h>
#include <strings.h>

#include "common/file.h"
#include "harness/lab/folders.h"
#include "harness/lab/results_file.h"

/* Empty if the file cannot be read. */
static struct tp_digest_text digest_of_file(const char *path)
{
    struct tp_buffer contents = {0};
    struct tp_error ignored;
    if (!tp_file_read(path, &contents, &ignored))
        return (struct tp_digest_text){""};
    struct tp_digest digest = tp_digest_of(tp_buffer_bytes(&contents));
    tp_buffer_finish(&contents);
    return tp_digest_format(&digest);
}

void tp_resume_note_files(struct tp_cell *cell, const struct tp_strings *paths)
{
    tp_cell_forget_files(cell);
    TP_EACH (path, *paths)
        TP_PUSH(cell->files, (struct tp_cell_file){tp_format("%s", *path), digest_of_file(*path)});
}

static bool files_are_unchanged(const struct tp_cell *cell)
{
    TP_EACH (file, cell->files) {
        if (strcmp(digest_of_file(file->path).hex, file->sha256.hex) != 0)
            return false;
    }
    return true;
}

static bool is_same_cell(const struct tp_cell *planned, const struct tp_cell *stored)
{
    if (strcmp(planned->input.hex, stored->input.hex) != 0)
        return false;
    char *planned_title = tp_cell_title(planned);
    char *stored_title = tp_cell_title(stored);
    bool same = strcasecmp(planned_title, stored_title) == 0;
    free(planned_title);
    free(stored_title);
    return same;
}

static bool adopt(struct tp_cell *planned, struct tp_sweep_results *stored)
{
    TP_EACH (cell, stored->cells) {
        if (tp_cell_is_measured(cell) && is_same_cell(planned, cell) && files_are_unchanged(cell)) {
            tp_cell_finish(planned);
            *planned = *cell;
            *cell = (struct tp_cell){0};
            return true;
        }
    }
    return false;
}

bool tp_resume(struct tp_sweep_results *results, const char *path, size_t *kept,
               struct tp_error *error)
{
    struct tp_sweep_results stored = {0};
    if (!tp_sweep_results_read(path, &stored, error))
        return false;
    cJSON *settings = tp_sweep_settings_to_json(&stored.settings);
    cJSON *wanted = tp_sweep_settings_to_json(&results->settings);
    bool matches = cJSON_Compare(settings, wanted, true);
    if (matches) {
        tp_sweeps_infer_folders((struct tp_sweep_results[]){stored, *results}, 2);
        free(results->started);
        results->started = tp_format("%s", stored.started);
        TP_EACH (cell, results->cells)
            *kept += adopt(cell, &stored);
    } else {
        char *text = cJSON_PrintUnformatted(settings);
        tp_error_set(error, TP_FAULT_INPUT, "cannot resume %s, which has other settings: %s", path,
                     text);
        free(text);
    }
    cJSON_Delete(wanted);
    cJSON_Delete(settings);
    tp_sweep_results_finish(&stored);
    return matches;
}
