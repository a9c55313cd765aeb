/* The steps that a frame needs, in order, with their inputs resolved. */
#pragma once

#include "renderer/passes/pass.h"

struct tp_plan {
    TP_ARRAY(struct tp_step) steps; /* run those that are `live` */
    struct tp_step *last;           /* whose target is the picture */
    struct tp_strings outputs;      /* the names that `output=` takes for this frame */
};

/* Finish the plan whatever the result. */
bool tp_plan_init(struct tp_plan *plan, struct tp_frame *frame, struct tp_error *error);
void tp_plan_finish(struct tp_plan *plan);
