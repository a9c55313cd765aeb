/* Checks one frame: renders it, compares it with its golden or with the base's render, renders it
 * again if it fails, and stores the evidence. */
#pragma once

#include "harness/gate/baseline.h"
#include "harness/gate/results.h"

struct tp_judge {
    struct tp_farm *farm;
    const char *golden;
    const char *out;
    int retries;
    bool strict;                        /* a flake fails */
    bool keeps_pictures;                /* of the frames that are the same too */
    const struct tp_baseline *baseline; /* or NULL */
    bool digests;                       /* in every render, needed or not */
};

/* The result of a frame, with no outcome yet. */
struct tp_frame_result tp_judge_start(const struct tp_suite_frame *frame);

/* These fill in a result from tp_judge_start. */

/* It borrows the suite's masks. If the request has no digests and the frame proves to need them, it
 * is rendered again. */
bool tp_judge_frame(const struct tp_judge *judge, const struct tp_screenshot_request *request,
                    struct tp_frame_result *result, struct tp_error *error);
/* For a frame that no change can reach. */
void tp_judge_skip(struct tp_frame_result *result);
