/* Checks one frame: renders it, compares it with its golden, renders it again if it fails, and
 * stores the evidence. */
#pragma once

#include "harness/farm/client.h"
#include "harness/gate/results.h"
#include "harness/gate/suite.h"

struct tp_judge {
    struct tp_farm *farm;
    const char *golden;
    const char *out;
    int retries;
    bool strict; /* a flake fails */
};

/* The result of a frame, with no outcome yet. */
struct tp_frame_result tp_judge_start(const struct tp_suite_frame *frame);
/* Fills in a result from tp_judge_start. It borrows the suite's masks. */
bool tp_judge_frame(const struct tp_judge *judge, struct tp_client *client,
                    const struct tp_suite_frame *frame, struct tp_frame_result *result,
                    struct tp_error *error);
