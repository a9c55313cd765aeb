/* Order statistics and rank tests. Frame times have long tails, so nothing here takes a mean or
 * assumes a bell curve, and the tests use their exact distributions. */
#pragma once

#include "common/memory.h"

/* A TP_ARRAY of numbers. */
struct tp_samples {
    double *items;
    size_t count, room;
};

/* Interpolates between ranks. 0 if there are no samples. */
double tp_quantile(const struct tp_samples *samples, double fraction);
double tp_median(const struct tp_samples *samples);
/* The medians of `count` consecutive runs of samples, or the samples if there are no more than
 * that. Neighbouring frames share their noise; whole runs share much less. Free the items. */
struct tp_samples tp_batch_medians(const struct tp_samples *samples, size_t count);

/* How far one set of values lies above another. */
struct tp_shift {
    double estimate; /* Hodges and Lehmann's */
    double low;      /* the interval; infinite if the samples are too few for its confidence */
    double high;
    double p; /* two-sided, against no shift. Ties count against a shift. */
};

enum {
    TP_MAX_UNPAIRED = 32 /* samples on a side, past which the exact counts outgrow a double */
};

/* Wilcoxon's signed-rank test. The interval misses the truth with a chance of at most `alpha`. */
struct tp_shift tp_paired_shift(const struct tp_samples *differences, double alpha);
/* Mann and Whitney's test of `after` minus `before`, likewise. */
struct tp_shift tp_unpaired_shift(const struct tp_samples *before, const struct tp_samples *after,
                                  double alpha);
