/* Carries the cells of an interrupted sweep into a new run of it. */
#pragma once

#include "common/text.h"
#include "harness/lab/results.h"

/* Records the digests of the models and textures that a cell was measured with. */
void tp_resume_note_files(struct tp_cell *cell, const struct tp_strings *paths);

/* Moves into `results` each cell of the file at `path` that was measured from the same scene,
 * shaders and files, and counts them. A sweep with other settings is refused. */
bool tp_resume(struct tp_sweep_results *results, const char *path, size_t *kept,
               struct tp_error *error);
