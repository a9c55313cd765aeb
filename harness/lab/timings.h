/* The samples of a frame and of its passes, as a profile gives them and a sweep stores them. */
#pragma once

#include "common/error.h"
#include "harness/lab/statistics.h"

enum {
    TP_MAX_TIMED_PASSES = 256
};

struct tp_series {
    char *name; /* unique among the passes */
    bool cached;
    double draws;
    double triangles;
    struct tp_samples ms; /* one for each frame, with 0 where the pass did not run */
};

/* Zero is empty. */
struct tp_timings {
    struct tp_series frame;
    TP_ARRAY(struct tp_series) passes;
};

/* Fills empty timings from the members "frame_ms" and "passes". Finish them even on failure. */
bool tp_timings_parse(const cJSON *json, struct tp_timings *timings, struct tp_error *error);
/* Adds those two members. */
void tp_timings_write(const struct tp_timings *timings, cJSON *json);
void tp_timings_finish(struct tp_timings *timings);

struct tp_series *tp_timings_find(const struct tp_timings *timings, const char *pass);
void tp_timings_append(struct tp_timings *timings, const struct tp_timings *more);
/* Leaves one sample of each series, its shortest: whatever disturbs a frame only adds time. */
void tp_timings_keep_best(struct tp_timings *timings);
