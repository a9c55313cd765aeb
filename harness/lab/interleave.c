#include "harness/lab/interleave.h"

#include <math.h>

#include "common/clock.h"
#include "common/json.h"
#include "common/math.h"
#include "harness/command.h"
#include "harness/lab/profile.h"
#include "harness/progress.h"

enum {
    /* The first pair compiles shaders and fills caches. The second shows how long a pair takes. */
    PRACTICE_PAIRS = 2,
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

/* Fills empty `block` with the best time of each pass over some frames of one side. */
static enum outcome take_block(const struct tp_contest *contest, struct tp_contest_result *result,
                               size_t side, struct tp_timings *block, struct tp_error *error)
{
    cJSON *query = cJSON_Duplicate(contest->query, true);
    cJSON_AddNumberToObject(query, "frames", result->frames_per_block);
    cJSON_AddNumberToObject(query, "warmup", 0);
    cJSON *reply = tp_profile_take(contest->client, contest->scenes[side], query, block, error);
    cJSON_Delete(query);
    if (!reply)
        return FAILED;
    tp_timings_keep_best(block);
    if (!result->origin) {
        result->origin = reply;
        return MEASURED;
    }
    bool moved = !tp_same_origin(result->origin, reply);
    if (moved) {
        tp_warn("the farm moved from %s to %s, so the run starts again",
                tp_json_text(result->origin, "machine"), tp_json_text(reply, "machine"));
    }
    cJSON_Delete(reply);
    return moved ? MOVED : MEASURED;
}

/* Adds a block of each side. */
static enum outcome take_pair(const struct tp_contest *contest, struct tp_contest_result *result,
                              size_t first_side, struct tp_error *error)
{
    enum outcome outcome = MEASURED;
    for (size_t turn = 0; turn < 2 && outcome == MEASURED; turn++) {
        size_t side = first_side ^ turn;
        struct tp_timings block = {0};
        outcome = take_block(contest, result, side, &block, error);
        if (outcome == MEASURED)
            tp_timings_append(&result->sides[side], &block);
        tp_timings_finish(&block);
    }
    return outcome;
}

/* Takes pairs that don't count, and sets the length of the blocks that will. */
static enum outcome practise(const struct tp_contest *contest, struct tp_contest_result *result,
                             struct tp_error *error)
{
    enum outcome outcome = MEASURED;
    double start_ms = 0;
    result->frames_per_block = 1;
    for (int pair = 0; pair < PRACTICE_PAIRS && outcome == MEASURED; pair++) {
        start_ms = tp_clock_ms();
        outcome = take_pair(contest, result, 0, error);
    }
    double frames = contest->max_seconds * 1e3 / INTENDED_PAIRS / (tp_clock_ms() - start_ms);
    result->frames_per_block = (int)fmax(1, fmin(round(frames), MAX_BLOCK_FRAMES));
    tp_timings_finish(&result->sides[0]);
    tp_timings_finish(&result->sides[1]);
    return outcome;
}

static enum outcome run_on_one_machine(const struct tp_contest *contest,
                                       struct tp_contest_result *result, struct tp_error *error)
{
    double deadline_ms = tp_clock_ms() + contest->max_seconds * 1e3;
    enum outcome outcome = practise(contest, result, error);
    /* A coin decides who goes first, so that no rhythm in the machine can favour a side. */
    uint32_t seed = (uint32_t)fmod(tp_clock_ms() * 1e3, UINT32_MAX);
    size_t look = 0;
    bool in_overtime = false;
    for (uint32_t pairs = 1; outcome == MEASURED && look < TP_LOOKS; pairs++) {
        outcome = take_pair(contest, result, tp_mix(seed, pairs) % 2, error);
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
        result->judgement = tp_judge_look(&result->sides[0], &result->sides[1], &contest->standard);
        if (!tp_count_undecided(&result->judgement) ||
            (late && (!result->judgement.says_too_little || pairs >= OVERTIME_PAIRS)))
            break;
    }
    return outcome;
}

bool tp_interleave(const struct tp_contest *contest, struct tp_contest_result *result,
                   struct tp_error *error)
{
    for (int restarts = 0; restarts <= TP_MAX_RESTARTS; restarts++) {
        tp_contest_result_finish(result);
        result->restarts = restarts;
        enum outcome outcome = run_on_one_machine(contest, result, error);
        tp_progress_clear();
        if (outcome != MOVED)
            return outcome == MEASURED;
    }
    return TP_FAIL(error, TP_FAULT_UNAVAILABLE,
                   "the farm keeps changing machines: does its proxy follow Tidepool-Affinity?");
}

void tp_contest_result_finish(struct tp_contest_result *result)
{
    tp_judgement_finish(&result->judgement);
    tp_timings_finish(&result->sides[0]);
    tp_timings_finish(&result->sides[1]);
    cJSON_Delete(result->origin);
    *result = (struct tp_contest_result){0};
}
