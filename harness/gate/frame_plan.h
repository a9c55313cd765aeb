/* The frames that one scene calls for: its variants, on its tiers, from its cameras, at its times.
 */
#pragma once

#include "harness/gate/suite.h"

/* Adds them to the suite. Where the scene has no file, `problem` says why. A scene with a problem
 * gets one frame, which stands for all. */
void tp_plan_frames(struct tp_suite *suite, struct tp_suite_scene *scene,
                    const struct tp_error *problem);

/* A copy of a scene with a variant's edits, which may be NULL. */
struct tp_scene_file *tp_scene_with_edits(struct tp_scene_file *scene, const cJSON *edits,
                                          struct tp_error *error);
