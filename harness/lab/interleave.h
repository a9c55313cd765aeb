/* Times two scenes turn about on one device, until the statistics can decide. */
#pragma once

#include "harness/lab/profile.h"
#include "harness/lab/verdict.h"

struct tp_ab_test {
    struct tp_client *client;
    struct tp_scene_file *scenes[2];   /* A, then B */
    struct tp_profile_request request; /* but for its number of frames */
    struct tp_thresholds thresholds;
    double max_seconds; /* on one machine, with its warm-up; more while the run says too little */
};

/* Zero is empty. */
struct tp_ab_result {
    struct tp_judgement judgement;
    struct tp_timings sides[2];    /* a sample for each block of frames */
    struct tp_timed_profile first; /* for its conditions and its host */
    int frames_per_block;
    int restarts;
};

/* If a fleet moves the client to another machine, what was measured is dropped, and the test
 * starts again there. Finish the result even on failure. */
bool tp_interleave(const struct tp_ab_test *test, struct tp_ab_result *result,
                   struct tp_error *error);
void tp_ab_result_finish(struct tp_ab_result *result);
