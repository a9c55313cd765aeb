/* Times two scenes turn about on one device, until the statistics can decide. */
#pragma once

#include "harness/farm/client.h"
#include "harness/lab/verdict.h"

struct tp_contest {
    struct tp_client *client;
    struct tp_scene_file *scenes[2]; /* A, then B */
    const cJSON *query;
    struct tp_standard standard;
    double max_seconds; /* on one machine, with its warm-up; more while the run says too little */
};

/* Zero is empty. */
struct tp_contest_result {
    struct tp_judgement judgement;
    struct tp_timings sides[2]; /* a sample for each block of frames */
    cJSON *origin;              /* the first reply: machine, device, tier and so on */
    int frames_per_block;
    int restarts;
};

/* If a fleet moves the client to another machine, what was measured is dropped, and the contest
 * starts again there. Finish the result even on failure. */
bool tp_interleave(const struct tp_contest *contest, struct tp_contest_result *result,
                   struct tp_error *error);
void tp_contest_result_finish(struct tp_contest_result *result);
