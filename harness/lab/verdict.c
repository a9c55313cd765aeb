#include "harness/lab/verdict.h"

#include <math.h>
#include <sys/param.h>

/* Stands in for a time of zero, which has no logarithm. */
static const double shortest_ms = 1e-4;

/* A run must rule out a frame that is slower by this ratio, or it has said nothing. */
static const double large_slowdown = 1.25;

const char *tp_speed_name(enum tp_speed verdict)
{
    static const char *const names[] = {"same", "inconclusive", "faster", "slower"};
    return names[verdict];
}

static double log_ms(double ms)
{
    return log(fmax(ms, shortest_ms));
}

static struct tp_shift paired_log_ratio(const struct tp_samples *before,
                                        const struct tp_samples *after, double alpha)
{
    struct tp_samples differences = {0};
    for (size_t i = 0; i < MIN(before->count, after->count); i++)
        TP_PUSH(differences, log_ms(after->items[i]) - log_ms(before->items[i]));
    struct tp_shift shift = tp_paired_shift(&differences, alpha);
    free(differences.items);
    return shift;
}

static struct tp_shift unpaired_log_ratio(const struct tp_samples *before,
                                          const struct tp_samples *after, size_t batches,
                                          double alpha)
{
    struct tp_samples sides[] = {tp_batch_medians(before, MIN(batches, TP_MAX_UNPAIRED)),
                                 tp_batch_medians(after, MIN(batches, TP_MAX_UNPAIRED))};
    for (size_t side = 0; side < TP_COUNT(sides); side++) {
        TP_EACH (median, sides[side])
            *median = log_ms(*median);
    }
    struct tp_shift shift = tp_unpaired_shift(&sides[0], &sides[1], alpha);
    free(sides[0].items);
    free(sides[1].items);
    return shift;
}

/* `effect` is the least log ratio that matters. Pairing cancels the machine's drift, so there it
 * is enough that the interval excludes no change. Without pairs, drift looks like a change, and
 * the whole interval must clear the effect. */
static enum tp_speed decide(const struct tp_shift *shift, double effect, bool paired)
{
    double margin = paired ? 0 : effect;
    if (shift->low > margin && shift->estimate >= effect)
        return TP_SPEED_SLOWER;
    if (shift->high < -margin && shift->estimate <= -effect)
        return TP_SPEED_FASTER;
    if (shift->low >= -effect && shift->high <= effect)
        return TP_SPEED_SAME;
    return TP_SPEED_INCONCLUSIVE;
}

/* The least ratio that matters for something that takes `ms`. */
static double least_ratio(double ms, const struct tp_thresholds *thresholds)
{
    return 1 + fmax(thresholds->min_effect / 100, thresholds->min_ms / fmax(ms, shortest_ms));
}

static struct tp_change judge_series(const struct tp_series *before, const struct tp_series *after,
                                     const struct tp_samples_to_compare *samples,
                                     const struct tp_thresholds *thresholds)
{
    double alpha = thresholds->alpha / (double)samples->tests;
    struct tp_shift shift =
        samples->paired ? paired_log_ratio(&before->ms, &after->ms, alpha)
                        : unpaired_log_ratio(&before->ms, &after->ms, samples->batches, alpha);
    double before_ms = tp_median(&before->ms);
    double after_ms = tp_median(&after->ms);
    double effect = log(least_ratio(fmin(before_ms, after_ms), thresholds));
    return (struct tp_change){
        .name = after->name,
        .verdict = decide(&shift, effect, samples->paired),
        .before_ms = before_ms,
        .after_ms = after_ms,
        .ratio = exp(shift.estimate),
        .low = exp(shift.low),
        .high = exp(shift.high),
        .p = fmin(shift.p * (double)samples->tests, 1),
        .cached = before->cached && after->cached,
    };
}

/* A pass that was added or removed has no ratio, and may only have been renamed. It shares the
 * frame's verdict, unless it cannot be the cause of that. */
static struct tp_change judge_unmatched(const struct tp_series *pass, bool added,
                                        enum tp_speed frame)
{
    struct tp_change change = {pass->name, frame, NAN, NAN, NAN, NAN, NAN, NAN};
    *(added ? &change.after_ms : &change.before_ms) = tp_median(&pass->ms);
    if (frame == (added ? TP_SPEED_FASTER : TP_SPEED_SLOWER))
        change.verdict = TP_SPEED_INCONCLUSIVE;
    return change;
}

size_t tp_count_tests(const struct tp_timings *before, const struct tp_timings *after)
{
    size_t count = 1;
    TP_EACH (pass, after->passes)
        count += tp_timings_find(before, pass->name) != NULL;
    return count;
}

/* More pairs narrow a paired interval, so there its far end counts. Stored sweeps cannot be
 * extended, and one noisy batch sets the far end, so there the estimate does. */
static bool says_too_little(const struct tp_judgement *judgement,
                            const struct tp_samples_to_compare *samples,
                            const struct tp_thresholds *thresholds)
{
    const struct tp_change *frame = &judgement->frame;
    if (judgement->verdict == TP_SPEED_SLOWER || frame->verdict != TP_SPEED_INCONCLUSIVE)
        return false;
    double worst = samples->paired || isinf(frame->high) ? frame->high : frame->ratio;
    return worst > fmax(large_slowdown, least_ratio(frame->before_ms, thresholds));
}

struct tp_judgement tp_judge(const struct tp_samples_to_compare *samples,
                             const struct tp_thresholds *thresholds)
{
    struct tp_change frame =
        judge_series(&samples->before->frame, &samples->after->frame, samples, thresholds);
    struct tp_judgement judgement = {.verdict = frame.verdict, .frame = frame};
    TP_EACH (pass, samples->after->passes) {
        const struct tp_series *before = tp_timings_find(samples->before, pass->name);
        TP_PUSH(judgement.passes, before ? judge_series(before, pass, samples, thresholds)
                                         : judge_unmatched(pass, true, frame.verdict));
    }
    TP_EACH (pass, samples->before->passes) {
        if (!tp_timings_find(samples->after, pass->name))
            TP_PUSH(judgement.passes, judge_unmatched(pass, false, frame.verdict));
    }
    TP_EACH (pass, judgement.passes)
        judgement.verdict = MAX(judgement.verdict, pass->verdict);
    judgement.says_too_little = says_too_little(&judgement, samples, thresholds);
    return judgement;
}

size_t tp_count_undecided(const struct tp_judgement *judgement)
{
    size_t count = judgement->frame.verdict == TP_SPEED_INCONCLUSIVE;
    TP_EACH (pass, judgement->passes)
        count += pass->verdict == TP_SPEED_INCONCLUSIVE && !isnan(pass->ratio);
    return count;
}

void tp_judgement_finish(struct tp_judgement *judgement)
{
    free(judgement->passes.items);
    *judgement = (struct tp_judgement){0};
}

size_t tp_look_pairs(size_t look)
{
    static const size_t pairs[TP_LOOKS] = {16, 24, 36, 52, 76, 112, 166, 248, 370, 550};
    return pairs[look];
}

struct tp_judgement tp_judge_look(const struct tp_timings *before, const struct tp_timings *after,
                                  const struct tp_thresholds *thresholds)
{
    struct tp_samples_to_compare samples = {before, after, .paired = true,
                                            .tests = TP_LOOKS * tp_count_tests(before, after)};
    return tp_judge(&samples, thresholds);
}
