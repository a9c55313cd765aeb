/* Frames that failed for one reason: the same pass and the same changed inputs, or the same error.
 */
#pragma once

#include "harness/gate/results.h"

enum {
    TP_CAUSE_DIGITS = 8
};

/* It follows from the reason alone, so shards and later runs agree on it. */
struct tp_cause_id {
    char hex[TP_CAUSE_DIGITS + 1];
};

struct tp_cause {
    struct tp_cause_id id;
    char *text;
    size_t frames;
    const struct tp_frame_result *example; /* the one that changed most */
};

struct tp_causes {
    struct tp_cause *items;
    size_t count, room;
};

bool tp_frame_has_cause(const struct tp_frame_result *frame);
struct tp_cause_id tp_frame_cause(const struct tp_frame_result *frame);

/* The largest group first. */
struct tp_causes tp_causes_find(const struct tp_results *results);
void tp_causes_finish(struct tp_causes *causes);
