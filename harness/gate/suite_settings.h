/* A suite's suite.json, with the command line's choices over it. */
#pragma once

#include "common/gate/check.h"

#define TP_SUITE_FILE "suite.json"

struct tp_suite_paths {
    const char *scenes;
    const char *golden;
    const char *shaders; /* NULL for the daemon's own */
    const char *tiers;   /* a file, or NULL */
};

struct tp_suite_settings {
    struct tp_suite_paths paths;
    const char *subfolder; /* of the suite: the only one that was asked for, or NULL */
    struct tp_names exclude;
    struct tp_check check;
    struct tp_parser parser;
};

/* `given` has NULL for what is left to the suite. A folder inside a suite that shares its goldens
 * is taken as a part of it, so that its frames keep their ids. Finish the settings whether or not
 * this succeeds. */
bool tp_suite_settings_load(struct tp_suite_settings *settings, const struct tp_suite_paths *given,
                            struct tp_error *error);
void tp_suite_settings_finish(struct tp_suite_settings *settings);

/* Whether a path below the suite's folder holds no scenes. */
bool tp_suite_excludes(const struct tp_suite_settings *settings, const char *relative);
