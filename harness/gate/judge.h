/* Checks one frame: renders it, compares it with its golden, renders it again if it fails, and
 * stores the evidence. */
#pragma once

#include "harness/farm/client.h"
#include "harness/gate/suite.h"

struct tp_judge {
    struct tp_farm *farm;
    const char *golden;
    const char *out;
    int retries;
    bool strict; /* a flake fails */
};

/* Returns the frame's entry for results.json, or NULL if it could not be judged. */
cJSON *tp_judge_frame(const struct tp_judge *judge, struct tp_client *client,
                      const struct tp_suite_frame *frame, struct tp_error *error);
/* The entry of a frame that could not be judged. */
cJSON *tp_judge_error_entry(const struct tp_suite_frame *frame, const struct tp_error *error);
