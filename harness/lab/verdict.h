/* Whether a change made a frame, or one of its passes, slower. docs/lab.md gives the reasoning. */
#pragma once

#include <stdbool.h>

#include "harness/lab/timings.h"

/* The verdict on several things is the greatest of theirs. */
enum tp_speed {
    TP_SPEED_SAME,
    TP_SPEED_INCONCLUSIVE,
    TP_SPEED_FASTER,
    TP_SPEED_SLOWER,
};

const char *tp_speed_name(enum tp_speed verdict);

struct tp_thresholds {
    double alpha;      /* the accepted chance of a wrong interval, anywhere in what is judged */
    double min_effect; /* per cent; smaller changes are `same` */
    double min_ms;     /* so are changes of less time than this */
};

/* The verdict on one pass or on the frame. Ratios are after over before. */
struct tp_change {
    const char *name;
    enum tp_speed verdict;
    double before_ms; /* medians; NAN for a side that lacks the pass */
    double after_ms;
    double ratio;
    double low;
    double high;
    double p;    /* corrected for the number of tests */
    bool cached; /* on both sides, so that it was not really timed */
};

/* It borrows the names of the timings that it judges. */
struct tp_judgement {
    enum tp_speed verdict;
    /* Nothing is `slower`, but a large slowdown could hide in so few or such noisy samples. */
    bool says_too_little;
    struct tp_change frame;
    TP_ARRAY(struct tp_change) passes;
};

struct tp_samples_to_compare {
    const struct tp_timings *before;
    const struct tp_timings *after;
    bool paired;    /* the nth samples of both sides were taken together */
    size_t batches; /* if unpaired: how many runs of frames count as independent */
    size_t tests;   /* how many tests share alpha, these samples' among them */
};

/* How many tests judging these takes: the frame, and each pass that both have. */
size_t tp_count_tests(const struct tp_timings *before, const struct tp_timings *after);
struct tp_judgement tp_judge(const struct tp_samples_to_compare *samples,
                             const struct tp_thresholds *thresholds);
/* How many of the passes that both sides have, and the frame, are inconclusive. */
size_t tp_count_undecided(const struct tp_judgement *judgement);
void tp_judgement_finish(struct tp_judgement *judgement);

/* Looking at the data until it says something would raise the false alarms without limit. So an
 * interleaved run looks only when it has one of a few set numbers of pairs, and splits alpha
 * between them. A run that ends early spends the share of the look that it did not reach. */
enum {
    TP_LOOKS = 10
};

/* How many pairs the look numbered `look`, from 0, waits for. */
size_t tp_look_pairs(size_t look);
struct tp_judgement tp_judge_look(const struct tp_timings *before, const struct tp_timings *after,
                                  const struct tp_thresholds *thresholds);
