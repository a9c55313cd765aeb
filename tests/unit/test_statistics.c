#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/math.h"
#include "harness/lab/verdict.h"

#define SAMPLES(...) \
    (&(struct tp_samples){(double[]){__VA_ARGS__}, TP_COUNT(((double[]){__VA_ARGS__}))})
#define ASSERT_CLOSE(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)

static const struct tp_thresholds thresholds = {.alpha = 0.05, .min_effect = 5, .min_ms = 0.05};

static void quantiles_interpolate_between_ranks(void **state)
{
    ASSERT_CLOSE(tp_median(SAMPLES(9, 1, 4, 2)), 3);
    ASSERT_CLOSE(tp_quantile(SAMPLES(9, 1, 4, 2), 0), 1);
    ASSERT_CLOSE(tp_quantile(SAMPLES(9, 1, 4, 2), 0.95), 8.25);
    struct tp_samples medians = tp_batch_medians(SAMPLES(1, 90, 2, 7, 5, 6), 2);
    assert_int_equal(medians.count, 2);
    ASSERT_CLOSE(medians.items[0], 2);
    ASSERT_CLOSE(medians.items[1], 6);
    free(medians.items);
}

/* Only ranks 1 and 4 are negative. Ten of the 512 sets of ranks sum to 5 or less. */
static void signed_rank_test_is_exact(void **state)
{
    struct tp_shift shift = tp_paired_shift(SAMPLES(-1, 2, 3, -4, 5, 6, 7, 8, 9), 0.05);
    ASSERT_CLOSE(shift.p, 2 * 10 / 512.0);
    ASSERT_CLOSE(shift.estimate, 4);
    ASSERT_CLOSE(shift.low, 0.5);
    ASSERT_CLOSE(shift.high, 7.5);
}

/* One pair is out of order. Two of the 252 orderings are as extreme. */
static void rank_sum_test_is_exact(void **state)
{
    struct tp_shift shift =
        tp_unpaired_shift(SAMPLES(1, 2, 3, 4, 6), SAMPLES(5, 7, 8, 9, 10), 0.05);
    ASSERT_CLOSE(shift.p, 2 * 2 / 252.0);
    ASSERT_CLOSE(shift.estimate, 5);
    ASSERT_CLOSE(shift.low, 1);
    ASSERT_CLOSE(shift.high, 8);
}

/* These values make the contrasts all different. Of the unpaired ones, the kth is k. */
static void intervals_trim_the_tabulated_critical_values(void **state)
{
    static const struct {
        size_t count;
        double alpha;
        int signed_rank, rank_sum;
    } table[] = {{10, 0.05, 8, 23},
                 {10, 0.01, 3, 16},
                 {15, 0.05, 25, 64},
                 {20, 0.05, 52, 127},
                 {20, 0.01, 37, 105}};
    for (size_t row = 0; row < TP_COUNT(table); row++) {
        struct tp_samples before = {0};
        struct tp_samples after = {0};
        struct tp_samples powers = {0};
        for (size_t i = 0; i < table[row].count; i++) {
            TP_PUSH(before, -(double)i);
            TP_PUSH(after, (double)(i * table[row].count));
            TP_PUSH(powers, exp2((double)i));
        }
        ASSERT_CLOSE(tp_unpaired_shift(&before, &after, table[row].alpha).low, table[row].rank_sum);

        double low = tp_paired_shift(&powers, table[row].alpha).low;
        int below = 0;
        TP_EACH (first, powers) {
            for (const double *second = powers.items; second <= first; second++)
                below += (*first + *second) / 2 < low;
        }
        assert_int_equal(below, table[row].signed_rank);
        free(before.items);
        free(after.items);
        free(powers.items);
    }
}

static void too_few_samples_give_no_interval(void **state)
{
    assert_true(isinf(tp_paired_shift(SAMPLES(1, 2, 3, 4, 5), 0.05).high));
    assert_true(isinf(tp_unpaired_shift(SAMPLES(1, 2, 3), SAMPLES(7, 8, 9), 0.05).low));
    assert_true(isinf(tp_paired_shift(&(struct tp_samples){0}, 0.05).low));
}

static void ties_are_no_evidence(void **state)
{
    ASSERT_CLOSE(tp_paired_shift(SAMPLES(0, 0, 0, 0, 0, 0, 0, 0), 0.05).p, 1);
    ASSERT_CLOSE(tp_unpaired_shift(SAMPLES(2, 2, 2, 2, 2), SAMPLES(2, 2, 2, 2, 2), 0.05).p, 1);
}

/* A machine whose speed wanders by tens of per cent, and which stalls now and then. */
struct machine {
    uint32_t seed;
    uint32_t draws;
    double drift;
};

static double uniform(struct machine *machine)
{
    return (double)tp_random(machine->seed, machine->draws++);
}

static double measure(struct machine *machine, double cost_ms)
{
    machine->drift = 0.99 * machine->drift + 0.1 * (uniform(machine) - 0.5);
    double stall = uniform(machine) < 0.1 ? 3 * uniform(machine) : 0;
    return cost_ms * exp(machine->drift) * (1 + 0.1 * uniform(machine) + stall);
}

/* Pairs frames in random order, and stops at the first look that decides. */
static enum tp_speed simulate(uint32_t seed, double ratio, const struct tp_thresholds *rule)
{
    struct machine machine = {seed};
    struct tp_timings sides[2] = {0};
    enum tp_speed verdict = TP_SPEED_INCONCLUSIVE;
    size_t look = 0;
    for (size_t pairs = 1; pairs <= 112 && verdict == TP_SPEED_INCONCLUSIVE; pairs++) {
        int first = uniform(&machine) < 0.5;
        for (int turn = 0; turn < 2; turn++) {
            double ms = measure(&machine, first ^ turn ? 10 * ratio : 10);
            TP_PUSH(sides[first ^ turn].frame.ms, ms);
        }
        if (pairs == tp_look_pairs(look)) {
            look++;
            verdict = tp_judge_look(&sides[0], &sides[1], rule).verdict;
        }
    }
    tp_timings_finish(&sides[0]);
    tp_timings_finish(&sides[1]);
    return verdict;
}

/* With no minimum effect, only the split of alpha stands between noise and an alarm. */
static void repeated_looks_at_a_drifting_machine_keep_false_alarms_under_alpha(void **state)
{
    int alarms = 0;
    for (uint32_t seed = 0; seed < 200; seed++)
        alarms += simulate(seed, 1, &(struct tp_thresholds){.alpha = 0.05}) >= TP_SPEED_FASTER;
    assert_in_range(alarms, 0, 10);
}

static void a_tenth_either_way_is_found_on_a_drifting_machine(void **state)
{
    int counts[3] = {0};
    for (uint32_t seed = 0; seed < 100; seed++) {
        counts[0] += simulate(seed, 1.1, &thresholds) == TP_SPEED_SLOWER;
        counts[1] += simulate(seed, 1 / 1.1, &thresholds) == TP_SPEED_FASTER;
        counts[2] += simulate(seed, 1, &thresholds) == TP_SPEED_SAME;
    }
    for (size_t i = 0; i < TP_COUNT(counts); i++)
        assert_in_range(counts[i], 95, 100);
}

/* Judges 16 frames a side, which spread by 1.5%. */
static enum tp_speed judge_steady(double before_ms, double after_ms, bool paired, size_t tests)
{
    struct tp_timings before = {0};
    struct tp_timings after = {0};
    for (int i = 0; i < 16; i++) {
        TP_PUSH(before.frame.ms, before_ms * (1 + 0.001 * i));
        TP_PUSH(after.frame.ms, after_ms * (1 + 0.001 * (i * 7 % 16)));
    }
    struct tp_samples_to_compare samples = {&before, &after, paired, 16, tests};
    enum tp_speed verdict = tp_judge(&samples, &thresholds).verdict;
    tp_timings_finish(&before);
    tp_timings_finish(&after);
    return verdict;
}

static void a_certain_change_under_the_minimum_effect_is_the_same(void **state)
{
    assert_int_equal(judge_steady(10, 10.3, true, 1), TP_SPEED_SAME);
    assert_int_equal(judge_steady(10, 10.7, true, 1), TP_SPEED_SLOWER);
    assert_int_equal(judge_steady(0.01, 0.03, true, 1), TP_SPEED_SAME);
    assert_int_equal(judge_steady(0, 0, true, 1), TP_SPEED_SAME);
    assert_int_equal(judge_steady(0, 1, true, 1), TP_SPEED_SLOWER);
    assert_int_equal(judge_steady(1, 0, true, 1), TP_SPEED_FASTER);
}

static void without_pairs_the_whole_interval_must_clear_the_minimum_effect(void **state)
{
    assert_int_equal(judge_steady(10, 10.52, true, 1), TP_SPEED_SLOWER);
    assert_int_equal(judge_steady(10, 10.52, false, 1), TP_SPEED_INCONCLUSIVE);
    assert_int_equal(judge_steady(10, 10.7, false, 1), TP_SPEED_SLOWER);
}

static void more_comparisons_need_more_evidence(void **state)
{
    assert_int_equal(judge_steady(10, 20, true, 1000), TP_SPEED_SLOWER);
    assert_int_equal(judge_steady(10, 20, true, 2000), TP_SPEED_INCONCLUSIVE);
}

static void alpha_is_split_between_all_the_looks(void **state)
{
    struct tp_timings before = {.frame.ms = *SAMPLES(1, 1, 1, 1, 1, 1, 1, 1, 1, 1)};
    struct tp_timings after = {.frame.ms = *SAMPLES(2, 2, 2, 2, 2, 2, 2, 2, 2, 2)};
    ASSERT_CLOSE(tp_judge_look(&before, &after, &thresholds).frame.p, TP_LOOKS * 2 / 1024.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_interpolate_between_ranks),
        cmocka_unit_test(signed_rank_test_is_exact),
        cmocka_unit_test(rank_sum_test_is_exact),
        cmocka_unit_test(intervals_trim_the_tabulated_critical_values),
        cmocka_unit_test(too_few_samples_give_no_interval),
        cmocka_unit_test(ties_are_no_evidence),
        cmocka_unit_test(repeated_looks_at_a_drifting_machine_keep_false_alarms_under_alpha),
        cmocka_unit_test(a_tenth_either_way_is_found_on_a_drifting_machine),
        cmocka_unit_test(a_certain_change_under_the_minimum_effect_is_the_same),
        cmocka_unit_test(without_pairs_the_whole_interval_must_clear_the_minimum_effect),
        cmocka_unit_test(more_comparisons_need_more_evidence),
        cmocka_unit_test(alpha_is_split_between_all_the_looks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
