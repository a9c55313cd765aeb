/* Runs a plan, and accounts for it pass by pass. */
#pragma once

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
    bool on_gpu;  /* which clock */
    bool trusted; /* false if something upset the GPU's clock */
    size_t target_bytes;
    struct tp_shader_mask shaders;
};

/* `fenced` insists on the CPU's clock. Finish the run whatever the result. */
bool tp_run_plan(struct tp_run *run, struct tp_plan *plan, bool fenced, struct tp_error *error);
void tp_run_finish(struct tp_run *run);
