#include "harness/lab/statistics.h"

#include <math.h>
#include <sys/param.h>

static int ascending(const void *a, const void *b)
{
    return TP_ORDER(*(const double *)a, *(const double *)b);
}

double tp_quantile(const struct tp_samples *samples, double fraction)
{
    struct tp_samples sorted = {0};
    TP_EACH (sample, *samples)
        TP_PUSH(sorted, *sample);
    if (!sorted.count)
        return 0;
    TP_SORT(sorted, ascending);
    double rank = fraction * (double)(sorted.count - 1);
    double below = sorted.items[(size_t)floor(rank)];
    double above = sorted.items[(size_t)ceil(rank)];
    free(sorted.items);
    return below + (above - below) * (rank - floor(rank));
}

double tp_median(const struct tp_samples *samples)
{
    return tp_quantile(samples, 0.5);
}

struct tp_samples tp_batch_medians(const struct tp_samples *samples, size_t count)
{
    struct tp_samples medians = {0};
    count = MIN(count, samples->count);
    for (size_t i = 0; i < count; i++) {
        size_t start = samples->count * i / count;
        size_t end = samples->count * (i + 1) / count;
        TP_PUSH(medians, tp_median(&(struct tp_samples){samples->items + start, end - start}));
    }
    return medians;
}

/* Either test's statistic is the number of its `contrasts` that are positive, and `chance[k]` is
 * how likely the count k is when there is no shift. So the estimate is their median, and the
 * interval is what remains when the unlikely counts are trimmed off each end. Frees both. */
static struct tp_shift shift_from(struct tp_samples contrasts, double *chance, double alpha)
{
    struct tp_shift shift = {tp_median(&contrasts), -HUGE_VAL, HUGE_VAL, 1};
    TP_SORT(contrasts, ascending);
    size_t up_to_zero = 0;
    size_t from_zero = 0;
    TP_EACH (contrast, contrasts) {
        up_to_zero += *contrast <= 0;
        from_zero += *contrast >= 0;
    }
    double tails = 0;
    for (size_t k = 0; 2 * k < contrasts.count; k++) {
        tails += 2 * chance[k];
        if (k == MIN(up_to_zero, from_zero))
            shift.p = fmin(tails, 1);
        if (tails <= alpha) {
            shift.low = contrasts.items[k];
            shift.high = contrasts.items[contrasts.count - 1 - k];
        }
    }
    free(contrasts.items);
    free(chance);
    return shift;
}

struct tp_shift tp_paired_shift(const struct tp_samples *differences, double alpha)
{
    struct tp_samples averages = {0};
    for (size_t i = 0; i < differences->count; i++) {
        for (size_t j = 0; j <= i; j++)
            TP_PUSH(averages, (differences->items[i] + differences->items[j]) / 2);
    }
    /* Each rank is in the sum or not, with even odds. The upper half mirrors the lower. */
    size_t half = averages.count / 2;
    double *chance = tp_alloc(half + 1, sizeof(double));
    chance[0] = exp2(-(double)differences->count);
    for (size_t rank = 1; rank <= differences->count; rank++) {
        for (size_t k = MIN(half, rank * (rank + 1) / 2); k >= rank; k--)
            chance[k] += chance[k - rank];
    }
    return shift_from(averages, chance, alpha);
}

struct tp_shift tp_unpaired_shift(const struct tp_samples *before, const struct tp_samples *after,
                                  double alpha)
{
    struct tp_samples differences = {0};
    TP_EACH (early, *before) {
        TP_EACH (late, *after)
            TP_PUSH(differences, *late - *early);
    }
    /* The counts are the coefficients of a Gaussian binomial: the product, for i up to m, of
     * (1 - q^(n + i)) / (1 - q^i). */
    size_t half = differences.count / 2;
    double *chance = tp_alloc(half + 1, sizeof(double));
    double orderings = 1;
    chance[0] = 1;
    for (size_t i = 1; i <= before->count; i++) {
        size_t power = after->count + i;
        for (size_t k = half; k >= power; k--)
            chance[k] -= chance[k - power];
        for (size_t k = i; k <= half; k++)
            chance[k] += chance[k - i];
        orderings *= (double)power / (double)i;
    }
    for (size_t k = 0; k <= half; k++)
        chance[k] /= orderings;
    return shift_from(differences, chance, alpha);
}
