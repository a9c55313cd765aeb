#include "harness/lab/folders.h"

#include <string.h>

#define UNCERTAIN_FOLDER "?"

/* NULL unless the folder is the current one, or lies inside it. */
static char *from_current_folder(const char *folder)
{
    char *here = realpath(".", NULL);
    char *there = realpath(folder, NULL);
    const char *rest = here && there && tp_starts_with(there, here) ? there + strlen(here) : NULL;
    char *inside = NULL;
    if (rest && (!*rest || *rest == '/'))
        inside = tp_format("%s", *rest ? rest + 1 : ".");
    free(there);
    free(here);
    return inside;
}

char *tp_scene_folder(const char *path)
{
    char *file = tp_path_normalize(path);
    int length = (int)(tp_path_name(file) - file);
    char *folder = length ? tp_format("%.*s", length - 1, file) : tp_format(".");
    bool leads_out = file[0] == '/' || tp_starts_with(file, "../");
    char *inside = leads_out ? from_current_folder(folder) : NULL;
    free(file);
    if (!inside)
        return folder;
    free(folder);
    return inside;
}

struct cell_list {
    struct tp_cell **items;
    size_t count, room;
};

static int by_scene(const void *a, const void *b)
{
    return strcmp((*(struct tp_cell *const *)a)->scene, (*(struct tp_cell *const *)b)->scene);
}

/* The folder of the cells that have this input, or any for NULL. NULL if there are none. */
static const char *folder_among(const struct cell_list *cells, const char *input)
{
    const char *folder = NULL;
    TP_EACH (cell, *cells) {
        if (input && strcmp((*cell)->input.hex, input) != 0)
            continue;
        if (folder && strcmp(folder, (*cell)->folder) != 0)
            return UNCERTAIN_FOLDER;
        folder = (*cell)->folder;
    }
    return folder;
}

static void infer_among_namesakes(const struct cell_list *namesakes)
{
    struct cell_list placed = {0};
    TP_EACH (cell, *namesakes) {
        if ((*cell)->folder)
            TP_PUSH(placed, *cell);
    }
    const char *common = folder_among(&placed, NULL);
    TP_EACH (cell, *namesakes) {
        if ((*cell)->folder || !common)
            continue;
        const char *own = folder_among(&placed, (*cell)->input.hex);
        (*cell)->folder = tp_format("%s", own ? own : common);
    }
    free(placed.items);
}

void tp_sweeps_infer_folders(struct tp_sweep_results *sweeps, size_t count)
{
    struct cell_list cells = {0};
    for (size_t i = 0; i < count; i++) {
        TP_EACH (cell, sweeps[i].cells)
            TP_PUSH(cells, cell);
    }
    TP_SORT(cells, by_scene);
    for (size_t start = 0, end = 0; start < cells.count; start = end) {
        while (end < cells.count && by_scene(&cells.items[start], &cells.items[end]) == 0)
            end++;
        infer_among_namesakes(&(struct cell_list){&cells.items[start], end - start});
    }
    free(cells.items);
}

/* NULL unless the sweep has scenes of this name in just one folder. */
static const char *only_folder(const struct tp_sweep_results *sweep, const char *scene)
{
    struct cell_list namesakes = {0};
    TP_EACH (cell, sweep->cells) {
        if (cell->folder && strcmp(cell->scene, scene) == 0)
            TP_PUSH(namesakes, cell);
    }
    const char *folder = folder_among(&namesakes, NULL);
    free(namesakes.items);
    return folder && strcmp(folder, UNCERTAIN_FOLDER) != 0 ? folder : NULL;
}

void tp_sweep_follow_moves(struct tp_sweep_results *before, const struct tp_sweep_results *after,
                           struct tp_strings *moves)
{
    TP_EACH (cell, before->cells) {
        const char *from = only_folder(before, cell->scene);
        const char *to = only_folder(after, cell->scene);
        if (!from || !to || strcmp(from, to) == 0)
            continue;
        tp_strings_add(moves, "%s/%s with %s/%s", from, cell->scene, to, cell->scene);
        TP_EACH (namesake, before->cells) {
            if (strcmp(namesake->scene, cell->scene) == 0) {
                free(namesake->folder);
                namesake->folder = tp_format("%s", to);
            }
        }
    }
}
