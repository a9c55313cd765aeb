/* Judges frames on several connections at once. A scene's frames stay on one, and so on one machine
 * and with one worker, until another connection has nothing else to do. */
#pragma once

#include "harness/gate/judge.h"
#include "harness/gate/reach.h"

/* Adds a result for every frame, in no set order. `reaches` may be NULL. With 0 for `jobs`, there
 * are enough to keep every worker that answers busy. Once the farm is out of reach, the frames that
 * remain get its error without being tried. */
void tp_jobs_run(const struct tp_judge *judge, const struct tp_frame_list *frames,
                 const enum tp_reach *reaches, int jobs, struct tp_results *results);
