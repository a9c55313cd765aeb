/* A folder of scenes, and the frames that they call for. */
#pragma once

#include "harness/farm/farm.h"
#include "harness/gate/suite_settings.h"

/* Starts the id of the one frame that stands for a scene with a problem. */
#define TP_ANY_TIER "*"

struct tp_suite_scene {
    char *name; /* its path below the folder, without ".json" */
    char *path;
    struct tp_scene_file *file;
    struct tp_check settings; /* the suite's, with its own over them */
    char *problem;            /* why it cannot be checked, or NULL */
};

struct tp_suite_frame {
    char *id;
    const struct tp_suite_scene *scene;
    const char *tier;   /* NULL in the one frame that stands for a scene with a problem */
    const double *time; /* NULL for the scene's own */
};

struct tp_suite {
    const struct tp_suite_settings *settings;
    TP_ARRAY(struct tp_suite_scene *) scenes;
    TP_ARRAY(struct tp_suite_frame) frames; /* every one, scene by scene */
    struct tp_names ids;                    /* of the frames, sorted */
    struct tp_strings tiers;                /* every tier that a scene could use */
    struct tp_parser parser;
};

/* Takes each .json file of the suite for a scene, but for its tiers file and those among the
 * goldens or in the folder `out`. A broken scene is not an error here: it has a `problem`, and the
 * others can still be checked. Finish the suite whether or not this succeeds. */
bool tp_suite_load(struct tp_suite *suite, const struct tp_suite_settings *settings,
                   const struct tp_farm *farm, const char *out, struct tp_error *error);
void tp_suite_finish(struct tp_suite *suite);

bool tp_suite_has_frame(const struct tp_suite *suite, const char *id);
