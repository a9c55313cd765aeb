/* Judges frames on several connections at once. */
#pragma once

#include "harness/gate/judge.h"
#include "harness/gate/selection.h"

/* Adds a result for every frame, in no set order. Once the farm is out
 * of reach, the frames that remain get its error without being tried. */
void tp_jobs_run(const struct tp_judge *judge, const struct tp_frame_list *frames, int jobs,
                 struct tp_results *results);
