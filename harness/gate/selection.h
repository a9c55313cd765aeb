/* Which of a suite's frames a check renders. */
#pragma once

#include "harness/gate/suite.h"

/* An empty list leaves all frames in. */
struct tp_frame_filter {
    const struct tp_strings *names; /* see tp_frame_fit() */
    const struct tp_strings *tiers;
    const char *shard; /* "I/N", or NULL */
};

struct tp_selection {
    struct tp_frame_list frames;
    char *shard;                /* in its one spelling, or NULL */
    struct tp_digest_text plan; /* of all the shards' frames, which `merge` compares */
};

/* A filter that selects nothing is an error, since a misspelt one would shrink the run unnoticed.
 * Finish the selection whether or not this succeeds. */
bool tp_selection_init(struct tp_selection *selection, const struct tp_suite *suite,
                       const struct tp_frame_filter *filter, struct tp_error *error);
void tp_selection_finish(struct tp_selection *selection);
