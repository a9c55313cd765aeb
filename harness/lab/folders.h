/* The folders that tell scenes of one name apart, within a sweep and from one to the next. */
#pragma once

#include "harness/lab/results.h"

/* One spelling for the folder of a scene's file: "." or "levels/cave" for one inside the current
 * folder, however it was typed. The caller frees it. */
char *tp_scene_folder(const char *path);

/* Version 1 stored no folders. Gives each such cell the folder of its namesakes in the other
 * sweeps: of those that were sent the same scene, or else of them all. Where that leaves several
 * folders, it gets "?", and so matches none. */
void tp_sweeps_infer_folders(struct tp_sweep_results *sweeps, size_t count);

/* Where each sweep has just one scene of a name, takes it for the same scene, as it is when two
 * checkouts are compared: `before` gets the folder that `after` has. Adds "OLD with NEW" to
 * `moves` for each. */
void tp_sweep_follow_moves(struct tp_sweep_results *before, const struct tp_sweep_results *after,
                           struct tp_strings *moves);
