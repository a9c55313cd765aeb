/* A folder of scenes, and the frames that they call for. */
#pragma once

#include "harness/gate/clips.h"
#include "harness/gate/suite_settings.h"

/* Starts the id of the one frame that stands for a scene with a problem. */
#define TP_ANY_TIER "*"

/* A scene's file, a model on its stage, or an engine's screenshot. */
struct tp_suite_scene {
    char *name; /* its path below the folder, without the extension */
    char *path;
    struct tp_scene_file *file; /* NULL for a screenshot */
    struct tp_check settings;   /* the suite's, with its own over them */
    cJSON *variants;            /* each one's edits, by name; or NULL */
    char *problem;              /* why it cannot be checked, or NULL */
};

struct tp_suite_frame {
    char *id;
    const struct tp_suite_scene *scene;
    const char *tier;   /* NULL in the one frame that stands for a scene with a problem */
    const double *time; /* NULL for the scene's own */
    const char *camera; /* likewise */
    const cJSON *edits; /* a variant's values by JSON Pointer, or NULL */
};

struct tp_frame_list {
    const struct tp_suite_frame **items;
    size_t count, room;
};

struct tp_suite {
    const struct tp_suite_settings *settings;
    bool has_screenshots; /* in place of scenes */
    TP_ARRAY(struct tp_suite_scene *) scenes;
    TP_ARRAY(struct tp_suite_frame) frames; /* every one, scene by scene */
    struct tp_frame_list by_id;
    struct tp_strings tiers; /* every tier that a scene could use */
    struct tp_parser parser;
};

/* Takes each JSON file of the suite for a scene, but for its tiers file, its stages and those among
 * the goldens or in the folder `out`; then adds its models. The files are those of the farm's
 * revision. A broken scene is not an error here: it has a `problem`, and the others can still be
 * checked. Finish the suite whether or not this succeeds. */
bool tp_suite_load(struct tp_suite *suite, const struct tp_suite_settings *settings,
                   const struct tp_farm *farm, struct tp_clip_finder *clips, const char *out,
                   struct tp_error *error);
void tp_suite_finish(struct tp_suite *suite);

/* NULL if there is none. */
const struct tp_suite_frame *tp_suite_find_frame(const struct tp_suite *suite, const char *id);

/* For the code that fills a suite. */

struct tp_suite_scene *tp_suite_add_scene(struct tp_suite *suite, const char *name,
                                          const char *path);
/* Lays `check`, which may be NULL, over the scene's settings. Its masks add to theirs. */
bool tp_suite_layer_settings(struct tp_suite *suite, struct tp_suite_scene *scene,
                             const cJSON *check, struct tp_error *error);
/* Whether `path`, found in `folder`, lies in one of `places`, unless the folder itself does. */
bool tp_suite_passes_over(const char *folder, const char *path, const char *const *places);
/* The last step. Fails if two frames share an id. */
bool tp_suite_index(struct tp_suite *suite, struct tp_error *error);
