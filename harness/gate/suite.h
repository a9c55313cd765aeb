/* A folder of scenes, and the frames that they call for. */
#pragma once

#include "common/gate/check.h"
#include "harness/farm/farm.h"

#define TP_SUITE_FILE "suite.json"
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
    struct tp_check settings;
    TP_ARRAY(struct tp_suite_scene *) scenes;
    TP_ARRAY(struct tp_suite_frame) frames; /* every one, scene by scene */
    struct tp_strings tiers;                /* every tier that a scene could use */
    struct tp_parser parser;
};

/* Takes each .json file below `folder` for a scene, but for those at or below the paths in
 * `passed_over`, a list that ends in NULL. A broken scene is not an error here: it has a `problem`,
 * and the others can still be checked. Finish the suite whether or not this succeeds. */
bool tp_suite_load(struct tp_suite *suite, const struct tp_farm *farm, const char *folder,
                   const char *const *passed_over, struct tp_error *error);
void tp_suite_finish(struct tp_suite *suite);

/* Removes from `goldens`, a list of golden paths, all that the suite may have a use for. That
 * includes those of a scene that is skipped or broken, and of a tier that it does not know. */
void tp_suite_keep_orphans(const struct tp_suite *suite, struct tp_strings *goldens);
