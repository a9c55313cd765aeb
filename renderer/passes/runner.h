/* Runs a plan, and accounts for it pass by pass. */
#pragma once

#include "renderer/gpu/timer.h"
#include "renderer/passes/plan.h"

/* The steps that share a name, together. */
struct tp_pass_cost {
    const char *name;
    double ms;
    bool cached;
    struct tp_tally tally;
    struct tp_digest digest;
};

/* Zero is ready to run. */
struct tp_run {
    TP_ARRAY(struct tp_pass_cost) passes;
    double frame_ms;
    enum tp_clock clock;
    bool trusted; /* false if something upset the GPU's clock */
    size_t target_bytes;
    struct tp_shader_mask shaders;
};

/* Finish the run whatever the result. */
bool tp_run_plan(struct tp_run *run, struct tp_plan *plan, enum tp_clock clock,
                 struct tp_error *error);
void tp_run_finish(struct tp_run *run);
