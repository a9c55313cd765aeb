/* A suite's suite.json, with the command line's choices over it. */
#pragma once

#include "common/gate/check.h"
#include "harness/base/revision.h"

/* The models that match a glob, and the scene to show them in. */
struct tp_model_set {
    const char *glob;
    const char *scene; /* NULL for the built-in one */
};

struct tp_model_sets {
    struct tp_model_set *items;
    size_t count, room;
};

struct tp_screenshot_set {
    const char *glob;
    const char *check; /* JSON, or NULL */
};

struct tp_screenshot_sets {
    struct tp_screenshot_set *items;
    size_t count, room;
};

struct tp_suite_paths {
    const char *scenes;
    const char *golden;
    const char *shaders; /* NULL for the daemon's own */
    const char *tiers;   /* a file, or NULL */
};

struct tp_suite_settings {
    struct tp_suite_paths paths;
    const char *subfolder; /* of the suite: the only one that was asked for, or NULL */
    const char *file;      /* which need not exist */
    struct tp_names exclude;
    struct tp_model_sets models;
    struct tp_screenshot_sets screenshots;
    struct tp_check check;
    struct tp_parser parser;
};

/* `given` has NULL for what is left to the suite. A folder inside a suite that shares its goldens
 * is taken as a part of it, so that its frames keep their ids. Finish the settings whether or not
 * this succeeds. */
bool tp_suite_settings_load(struct tp_suite_settings *settings, const struct tp_suite_paths *given,
                            struct tp_error *error);
/* The same for a whole suite, as a revision has it. */
bool tp_suite_settings_load_from(struct tp_suite_settings *settings,
                                 const struct tp_revision *revision,
                                 const struct tp_suite_paths *given, struct tp_error *error);
void tp_suite_settings_finish(struct tp_suite_settings *settings);

bool tp_is_suite_file(const char *name);
bool tp_folder_has_suite_file(const char *folder);
/* Whether a path below the suite's folder holds no scenes. */
bool tp_suite_excludes(const struct tp_suite_settings *settings, const char *relative);
