/* The suite as a base revision has it. */
#pragma once

#include "harness/gate/changed_files.h"
#include "harness/gate/shot.h"

enum tp_baseline_use {
    TP_BASELINE_RENDERED, /* --base: its frames stand in for goldens */
    TP_BASELINE_APPROVED, /* --changed-since: it is taken to have passed its goldens */
};

struct tp_baseline {
    enum tp_baseline_use use;
    struct tp_revision *revision;
    struct tp_suite_settings settings;
    struct tp_farm *farm;
    struct tp_suite suite;
    struct tp_changed_files *changes;
};

struct tp_baseline_request {
    const char *name;
    enum tp_baseline_use use;
    const struct tp_suite_paths *given; /* on the command line */
    const struct tp_suite *current;
    const struct tp_farm *farm;
    struct tp_clip_finder *clips;
    const char *out;
};

/* Finish the baseline whether or not this succeeds. */
bool tp_baseline_open(struct tp_baseline *baseline, const struct tp_baseline_request *request,
                      struct tp_error *error);
void tp_baseline_finish(struct tp_baseline *baseline);

/* The frame with the same id, or the one that stands for its broken scene, or NULL. */
const struct tp_suite_frame *tp_baseline_find_twin(const struct tp_baseline *baseline,
                                                   const struct tp_suite_frame *frame);
