/* The results of a sweep. results_file.h reads and writes them. */
#pragma once

#include "common/digest.h"
#include "harness/lab/profile.h"

enum {
    TP_MAX_CELLS = 10000,
    TP_MAX_CELL_FRAMES = 100000,
};

/* One profile of a cell. */
struct tp_round {
    char *ended;
    int dropped; /* frames whose timers were disturbed */
    struct tp_host_state host;
};

/* A model or a texture that a cell was measured with. */
struct tp_cell_file {
    char *path;
    struct tp_digest_text sha256;
};

struct tp_cell_budgets {
    double frame; /* a limit on the median, in milliseconds; NAN for none */
    struct tp_named_numbers passes;
    bool counted;               /* for budgets on counts */
    struct tp_strings excesses; /* those that it is over, in words */
};

/* One combination of scene, tier, device, size and field values. */
struct tp_cell {
    char *scene;  /* the file's name, without its extension */
    char *folder; /* from where the sweep was run; NULL if a sweep of version 1 did not say */
    int width;
    int height;
    cJSON *values;               /* what each varied field is set to, by its JSON Pointer */
    struct tp_digest_text input; /* of the scene as sent, but for its assets */
    TP_ARRAY(struct tp_cell_file) files;
    struct tp_conditions conditions;
    struct tp_frame_facts frame;
    struct tp_cell_budgets budgets;
    TP_ARRAY(struct tp_round) rounds;
    struct tp_timings timings;
    char *error;      /* NULL unless it failed, which leaves it no samples */
    bool farm_failed; /* the error is not the input's */
};

struct tp_sweep_settings {
    int frames;
    int warmup;
    int rounds;
    double step;
    bool cold;
    bool cpu_time;
};

/* Zero is empty. */
struct tp_sweep_results {
    char *release; /* of the tidepool that measured them */
    char *label;
    char *started;
    bool complete;
    struct tp_sweep_settings settings;
    TP_ARRAY(struct tp_cell) cells;
};

void tp_sweep_results_finish(struct tp_sweep_results *results);

void tp_cell_finish(struct tp_cell *cell);
/* Leaves it as if it had not been measured. */
void tp_cell_forget_samples(struct tp_cell *cell);
void tp_cell_forget_files(struct tp_cell *cell);
bool tp_cell_is_measured(const struct tp_cell *cell);
/* The scene with its folder, as "levels/pond", but "pond" in the usual folder. The caller frees it.
 */
char *tp_cell_scene_name(const struct tp_cell *cell);
/* The field values, as "/water/0/foam=false /seed=2". The caller frees it. */
char *tp_cell_values(const struct tp_cell *cell);
/* What was drawn, wherever that was: "pond high 1280x720 /seed=2". The caller frees it. */
char *tp_cell_subject(const struct tp_cell *cell);
/* The subject, then "on DEVICE". The caller frees it. */
char *tp_cell_title(const struct tp_cell *cell);
/* The 1-minute load average, and the hottest sensor, at their highest while the cell was
 * measured. NAN where the machine does not tell. */
double tp_cell_load(const struct tp_cell *cell);
double tp_cell_temperature(const struct tp_cell *cell);
