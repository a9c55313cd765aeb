#include "harness/lab/interleave.h"

#include <math.h>

#include "harness/command.h"
#include "harness/lab/profile.h"
#include "harness/progress.h"
#include "renderer/base/clock.h"
#include "renderer/base/json.h"
#include "renderer/base/math.h"

enum {
    WARMUP_FRAMES = 2,
    /* Blocks are sized so that about this many pairs fit the time. */
    INTENDED_PAIRS = 100,
    MAX_BLOCK_FRAMES = 16,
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
    bool warm = result->frames_per_block > 0;
    cJSON *query = cJSON_Duplicate(contest->query, true);
    cJSON_AddNumberToObject(query, "frames", warm ? result->frames_per_block : 1);
    cJSON_AddNumberToObject(query, "warmup", warm ? 0 : WARMUP_FRAMES);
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

/* Takes a block of each side. The first pair only warms up, and sets the length of the others. */
static enum outcome take_pair(const struct tp_contest *contest, struct tp_contest_result *result,
                              size_t first_side, struct tp_error *error)
{
    struct tp_timings blocks[2] = {0};
    enum outcome outcome = take_block(contest, result, first_side, &blocks[first_side], error);
    if (outcome == MEASURED)
        outcome = take_block(contest, result, 1 - first_side, &blocks[1 - first_side], error);

    if (outcome == MEASURED && result->frames_per_block) {
        tp_timings_append(&result->sides[0], &blocks[0]);
        tp_timings_append(&result->sides[1], &blocks[1]);
    } else if (outcome == MEASURED) {
        double pair_ms = blocks[0].frame.ms.items[0] + blocks[1].frame.ms.items[0];
        double frames = contest->max_seconds * 1e3 / INTENDED_PAIRS / pair_ms;
        result->frames_per_block = (int)fmax(1, fmin(round(frames), MAX_BLOCK_FRAMES));
    }
    tp_timings_finish(&blocks[0]);
    tp_timings_finish(&blocks[1]);
    return outcome;
}

static enum outcome run_on_one_machine(const struct tp_contest *contest,
                                       struct tp_contest_result *result, struct tp_error *error)
{
    double deadline_ms = tp_clock_ms() + contest->max_seconds * 1e3;
    /* A coin decides who goes first, so that no rhythm in the machine can favour a side. */
    uint32_t seed = (uint32_t)fmod(tp_clock_ms() * 1e3, UINT32_MAX);
    const struct tp_samples *pairs = &result->sides[0].frame.ms;
    for (uint32_t turn = 0;; turn++) {
        enum outcome outcome = take_pair(contest, result, turn ? tp_mix(seed, turn) % 2 : 0, error);
        if (outcome != MEASURED)
            return outcome;
        tp_progress_show(pairs->count, 0, "pairs of blocks");

        bool last = (turn && tp_clock_ms() >= deadline_ms) || pairs->count == TP_MAX_PAIRS;
        if (last || tp_is_look(pairs->count)) {
            tp_judgement_finish(&result->judgement);
            result->judgement =
                tp_judge_look(&result->sides[0], &result->sides[1], &contest->standard);
            if (last || !tp_count_undecided(&result->judgement))
                return MEASURED;
        }
    }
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
