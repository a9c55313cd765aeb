#include "harness/lab/plan.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/gate/suite_settings.h"
#include "harness/lab/folders.h"
#include "harness/lab/variation.h"
#include "harness/pointer.h"
#include "renderer/scene/scene.h"

/* The axes, parsed. */
struct sweep_grid {
    struct tp_strings paths;
    const struct tp_strings *devices;
    const struct tp_strings *tiers;
    TP_ARRAY(struct tp_frame_size) sizes;
    cJSON *variations;
    size_t cells_per_scene;
};

static bool add_paths(struct tp_strings *paths, const char *operand, struct tp_error *error)
{
    struct stat status;
    if (stat(operand, &status) != 0)
        return TP_REJECT(error, "cannot read %s: %m", operand);
    if (!S_ISDIR(status.st_mode)) {
        tp_strings_add(paths, "%s", operand);
        return true;
    }
    struct tp_strings found = {0};
    bool listed = tp_folder_list(operand, TP_NAMES(TP_JSON_EXTENSIONS), &found, error) &&
                  (found.count || TP_REJECT(error, "there are no scenes in %s", operand));
    TP_EACH (path, found) {
        if (!tp_is_suite_file(*path))
            tp_strings_add(paths, "%s%s%s", operand, *tp_path_name(operand) ? "/" : "", *path);
    }
    tp_strings_finish(&found);
    return listed;
}

bool tp_size_parse(const char *text, struct tp_frame_size *size, struct tp_error *error)
{
    char *end = NULL;
    long width = strtol(text, &end, 10);
    end += strspn(end, " xX*\u00d7");
    long height = strtol(end, &end, 10);
    if (*end || MIN(width, height) < 1 || MAX(width, height) > TP_MAX_FRAME_SIDE) {
        return TP_REJECT(error, "--size takes WIDTHxHEIGHT, each from 1 to %d, not \"%s\"",
                         TP_MAX_FRAME_SIDE, text);
    }
    *size = (struct tp_frame_size){(int)width, (int)height};
    return true;
}

static bool parse_grid(struct sweep_grid *grid, const struct tp_axes *axes, struct tp_error *error)
{
    bool parsed = true;
    TP_EACH (operand, *axes->scenes)
        parsed = parsed && add_paths(&grid->paths, *operand, error);
    TP_EACH (size, *axes->sizes) {
        struct tp_frame_size parsed_size = {0};
        parsed = parsed && tp_size_parse(*size, &parsed_size, error);
        TP_PUSH(grid->sizes, parsed_size);
    }
    TP_EACH (variation, *axes->variations)
        parsed = parsed && tp_variation_add(grid->variations, *variation, error);
    if (!parsed)
        return false;

    double count = (double)(grid->devices->count * grid->tiers->count * MAX(axes->sizes->count, 1));
    const cJSON *values = NULL;
    cJSON_ArrayForEach (values, grid->variations)
        count *= cJSON_GetArraySize(values);
    if (count * (double)grid->paths.count > TP_MAX_CELLS) {
        return TP_REJECT(error, "this sweep has %.0f cells, and the limit is %d",
                         count * (double)grid->paths.count, TP_MAX_CELLS);
    }
    grid->cells_per_scene = (size_t)count;
    return true;
}

static char *stem_of(const char *path)
{
    const char *name = tp_path_name(path);
    size_t extension = strlen(tp_path_extension(name));
    return tp_format("%.*s", (int)(strlen(name) - (extension ? extension + 1 : 0)), name);
}

/* Takes the next digit of a number in mixed bases. */
static size_t take_digit(size_t *number, size_t base)
{
    size_t digit = *number % MAX(base, 1);
    *number /= MAX(base, 1);
    return digit;
}

/* Values change fastest, then sizes, tiers and devices. */
static struct tp_cell make_cell(const struct sweep_grid *grid, const char *path, size_t index)
{
    cJSON *values = cJSON_CreateObject();
    const cJSON *choices = NULL;
    cJSON_ArrayForEach (choices, grid->variations) {
        int choice = (int)take_digit(&index, (size_t)cJSON_GetArraySize(choices));
        cJSON_AddItemToObject(values, choices->string,
                              cJSON_Duplicate(cJSON_GetArrayItem(choices, choice), true));
    }
    size_t size = take_digit(&index, grid->sizes.count);
    size_t tier = take_digit(&index, grid->tiers->count);
    return (struct tp_cell){
        .scene = stem_of(path),
        .folder = tp_scene_folder(path),
        .width = grid->sizes.count ? grid->sizes.items[size].width : 0,
        .height = grid->sizes.count ? grid->sizes.items[size].height : 0,
        .values = values,
        .conditions = tp_conditions_planned(grid->tiers->items[tier], grid->devices->items[index]),
        .frame = {NAN, NAN, NAN},
        .budgets.frame = NAN,
        .timings.frame.name = tp_format("frame"),
    };
}

void tp_cell_take_own_size(struct tp_cell *cell, const cJSON *json)
{
    cJSON *only_size = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(only_size, "size", tp_json_member(json, "size"));
    struct tp_parser parser = {0};
    struct tp_scene scene = {0};
    struct tp_error ignored;
    bool parsed = tp_parse(&parser, &tp_scene_table, only_size, &scene, &ignored);
    tp_parser_finish(&parser);
    cJSON_Delete(only_size);
    cell->width = scene.size[0];
    cell->height = scene.size[1];
    if (!parsed && json)
        tp_cell_take_own_size(cell, NULL);
}

/* Completes the newest cell from its scene. */
static void settle_cell(struct tp_sweep_plan *plan, const struct tp_error *unreadable)
{
    size_t index = plan->results.cells.count - 1;
    struct tp_cell *cell = &plan->results.cells.items[index];
    struct tp_error error;
    struct tp_scene_file *scene = unreadable ? NULL : tp_sweep_plan_scene(plan, index, &error);
    if (!cell->width)
        tp_cell_take_own_size(cell, scene ? scene->json : NULL);
    if (!scene) {
        tp_cell_fail(cell, unreadable ? unreadable : &error);
        return;
    }
    char *text = tp_scene_file_print(scene);
    struct tp_digest digest = tp_digest_of((struct tp_bytes){text, strlen(text)});
    cell->input = tp_digest_format(&digest);
    free(text);
    tp_scene_file_destroy(scene);
}

bool tp_sweep_plan_fill(struct tp_sweep_plan *plan, const struct tp_farm *farm,
                        const struct tp_axes *axes, struct tp_error *error)
{
    struct sweep_grid grid = {
        .devices = axes->devices, .tiers = axes->tiers, .variations = cJSON_CreateObject()};
    bool parsed = parse_grid(&grid, axes, error);
    plan->sized = axes->sizes->count;
    for (size_t i = 0; parsed && i < grid.paths.count; i++) {
        struct tp_error unreadable;
        struct tp_scene_file *scene = tp_farm_load_scene(farm, grid.paths.items[i], &unreadable);
        TP_PUSH(plan->scenes, scene);
        for (size_t index = 0; index < grid.cells_per_scene; index++) {
            TP_PUSH(plan->results.cells, make_cell(&grid, grid.paths.items[i], index));
            TP_PUSH(plan->cell_scenes, scene);
            settle_cell(plan, scene ? NULL : &unreadable);
        }
    }
    tp_strings_finish(&grid.paths);
    free(grid.sizes.items);
    cJSON_Delete(grid.variations);
    return parsed;
}

void tp_sweep_plan_finish(struct tp_sweep_plan *plan)
{
    tp_sweep_results_finish(&plan->results);
    TP_EACH (scene, plan->scenes)
        tp_scene_file_destroy(*scene);
    free(plan->scenes.items);
    free(plan->cell_scenes.items);
}

bool tp_cell_apply_values(const struct tp_cell *cell, struct tp_scene_file *scene,
                          struct tp_error *error)
{
    const cJSON *value = NULL;
    cJSON_ArrayForEach (value, cell->values) {
        if (!tp_pointer_set(scene->json, value->string, value, error)) {
            tp_error_prefix(error, "--vary %s", value->string);
            return false;
        }
    }
    return true;
}

struct tp_scene_file *tp_sweep_plan_scene(const struct tp_sweep_plan *plan, size_t index,
                                          struct tp_error *error)
{
    struct tp_scene_file *scene = tp_scene_file_copy(plan->cell_scenes.items[index]);
    if (tp_cell_apply_values(&plan->results.cells.items[index], scene, error))
        return scene;
    tp_scene_file_destroy(scene);
    return NULL;
}

void tp_cell_fail(struct tp_cell *cell, const struct tp_error *error)
{
    tp_cell_forget_samples(cell);
    cell->error = tp_format("%s", error->detail);
    cell->farm_failed = tp_exit_for(error) != TP_EXIT_USAGE;
}
