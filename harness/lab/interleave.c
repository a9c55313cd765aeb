#include "harness/lab/interleave.h"

#include <math.h>

#include "common/clock.h"
#include "common/math.h"
#include "harness/command.h"
#include "harness/progress.h"

enum {
    /* The first pair compiles shaders and fills caches. The second shows how long a pair takes. */
    WARMUP_PAIRS = 2,
    /* Blocks are sized so that about this many pairs fit the time. */
    INTENDED_PAIRS = 250,
    MAX_BLOCK_FRAMES = 16,
    /* How far a run goes on past its time, while it says too little. */
    OVERTIME_PAIRS = 76,
};

enum outcome {
    MEASURED,
    MOVED,
    FAILED,
};

/* Adds the best time of each pass over some frames of one side. */
static enum outcome take_block(const struct tp_ab_test *test, struct tp_ab_result *result,
                               size_t side, struct tp_error *error)
{
    struct tp_profile_request request = test->request;
    request.frames = result->frames_per_block;
    struct tp_timed_profile block = {0};
    if (!tp_profile_take(test->client, test->scenes[side], &request, &block, error))
        return FAILED;
    tp_timings_keep_best(&block.timings);
    tp_timings_append(&result->sides[side], &block.timings);
    if (!result->first.timings.frame.ms.count) {
        result->first = block;
        return MEASURED;
    }
    bool moved = !tp_same_machine(&result->first.conditions, &block.conditions);
    if (moved) {
        tp_warn("the farm moved from %s to %s, so the run starts again",
                result->first.conditions.machine, block.conditions.machine);
    }
    tp_timed_profile_finish(&block);
    return moved ? MOVED : MEASURED;
}

/* Adds a block of each side. */
static enum outcome take_pair(const struct tp_ab_test *test, struct tp_ab_result *result,
                              size_t first_side, struct tp_error *error)
{
    enum outcome outcome = take_block(test, result, first_side, error);
    return outcome == MEASURED ? take_block(test, result, 1 - first_side, error) : outcome;
}

/* Takes pairs that don't count, and sets the length of the blocks that will. */
static enum outcome warm_up(const struct tp_ab_test *test, struct tp_ab_result *result,
                            struct tp_error *error)
{
    enum outcome outcome = MEASURED;
    double start_ms = 0;
    result->frames_per_block = 1;
    for (int pair = 0; pair < WARMUP_PAIRS && outcome == MEASURED; pair++) {
        start_ms = tp_clock_ms();
        outcome = take_pair(test, result, 0, error);
    }
    double frames = test->max_seconds * 1e3 / INTENDED_PAIRS / (tp_clock_ms() - start_ms);
    result->frames_per_block = (int)fmax(1, fmin(round(frames), MAX_BLOCK_FRAMES));
    tp_timings_finish(&result->sides[0]);
    tp_timings_finish(&result->sides[1]);
    return outcome;
}

static enum outcome run_on_one_machine(const struct tp_ab_test *test, struct tp_ab_result *result,
                                       struct tp_error *error)
{
    double deadline_ms = tp_clock_ms() + test->max_seconds * 1e3;
    enum outcome outcome = warm_up(test, result, error);
    /* A coin decides who goes first, so that no rhythm in the machine can favour a side. */
    uint32_t seed = (uint32_t)fmod(tp_clock_ms() * 1e3, UINT32_MAX);
    size_t look = 0;
    bool in_overtime = false;
    for (uint32_t pairs = 1; outcome == MEASURED && look < TP_LOOKS; pairs++) {
        outcome = take_pair(test, result, tp_mix(seed, pairs) % 2, error);
        tp_progress_show(pairs, 0, "pairs of blocks");
        /* The worse a change, the fewer pairs fit the time, so it never cuts the first look short.
         */
        bool late = tp_clock_ms() >= deadline_ms;
        bool early_look = late && look > 0 && !in_overtime;
        if (outcome != MEASURED || (pairs < tp_look_pairs(look) && !early_look))
            continue;
        look++;
        in_overtime = late;
        tp_judgement_finish(&result->judgement);
        result->judgement = tp_judge_look(&result->sides[0], &result->sides[1], &test->thresholds);
        if (!tp_count_undecided(&result->judgement) ||
            (late && (!result->judgement.says_too_little || pairs >= OVERTIME_PAIRS)))
            break;
    }
    return outcome;
}

bool tp_interleave(const struct tp_ab_test *test, struct tp_ab_result *result,
                   struct tp_error *error)
{
    for (int restarts = 0; restarts <= TP_MAX_RESTARTS; restarts++) {
        tp_ab_result_finish(result);
        result->restarts = restarts;
        enum outcome outcome = run_on_one_machine(test, result, error);
        tp_progress_clear();
        if (outcome != MOVED)
            return outcome == MEASURED;
    }
    return TP_FAIL(error, TP_FAULT_UNAVAILABLE,
                   "the farm keeps changing machines: does its proxy follow Tidepool-Affinity?");
}

void tp_ab_result_finish(struct tp_ab_result *result)
{
    tp_judgement_finish(&result->judgement);
    tp_timings_finish(&result->sides[0]);
    tp_timings_finish(&result->sides[1]);
    tp_timed_profile_finish(&result->first);
    *result = (struct tp_ab_result){0};
}
