/* What a sweep measures: every combination of its scenes, devices, tiers, sizes and field values.
 */
#pragma once

#include "harness/farm/farm.h"
#include "harness/lab/results.h"

/* The axes, as the command line gives them. */
struct tp_axes {
    const struct tp_strings *scenes; /* files, or folders of them */
    const struct tp_strings *devices;
    const struct tp_strings *tiers;
    const struct tp_strings *sizes;      /* "WIDTHxHEIGHT"; none leaves each scene its own */
    const struct tp_strings *variations; /* "POINTER=VALUE,VALUE..." */
};

struct tp_sweep_plan {
    struct tp_sweep_results results;
    TP_ARRAY(struct tp_scene_file *) scenes;
    TP_ARRAY(struct tp_scene_file *) cell_scenes; /* which of them each cell draws */
    bool sized;                                   /* by its axes, and not by its scenes */
};

/* Adds a cell with no samples for each combination. One whose scene cannot be read, or cannot take
 * its values, has failed already. Finish the plan even on failure. */
bool tp_sweep_plan_fill(struct tp_sweep_plan *plan, const struct tp_farm *farm,
                        const struct tp_axes *axes, struct tp_error *error);
void tp_sweep_plan_finish(struct tp_sweep_plan *plan);

/* The scene of a cell that has not failed, with the cell's values in it. The caller destroys it. */
struct tp_scene_file *tp_sweep_plan_scene(const struct tp_sweep_plan *plan, size_t index,
                                          struct tp_error *error);
bool tp_cell_apply_values(const struct tp_cell *cell, struct tp_scene_file *scene,
                          struct tp_error *error);
/* Gives a cell the size that a scene asks for, or the default if that is not a valid one. */
void tp_cell_take_own_size(struct tp_cell *cell, const cJSON *json);
void tp_cell_fail(struct tp_cell *cell, const struct tp_error *error);

struct tp_frame_size {
    int width;
    int height;
};

/* From "WIDTHxHEIGHT". */
bool tp_size_parse(const char *text, struct tp_frame_size *size, struct tp_error *error);
