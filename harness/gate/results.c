#include "harness/gate/results.h"

#include <string.h>
#include <sys/param.h>

const char *const tp_status_names[] = {"same", "tolerated", "changed", "missing",
                                       "new",  "flaky",     "error",   NULL};
const char *const tp_run_kind_names[] = {"goldens", "base", "screenshots", "review", NULL};
const char *const tp_image_role_names[] = {"actual", "golden", "heat", NULL};

struct tp_frame_result tp_frame_result_create(const char *id, const char *scene, const char *tier)
{
    struct tp_frame_result frame = {.message = ""};
    frame.id = tp_arena_copy(&frame.arena, id);
    frame.scene = tp_arena_copy(&frame.arena, scene);
    frame.tier = tp_arena_copy(&frame.arena, tier);
    return frame;
}

void tp_frame_result_fail(struct tp_frame_result *frame, const struct tp_error *error)
{
    const char *message = tp_arena_copy(&frame->arena, error->detail);
    *frame = (struct tp_frame_result){.id = frame->id,
                                      .scene = frame->scene,
                                      .tier = frame->tier,
                                      .message = message,
                                      .scene_name = frame->scene_name,
                                      .time = frame->time,
                                      .status = TP_STATUS_ERROR,
                                      .farm_fault = tp_exit_for(error) == TP_EXIT_FARM,
                                      .arena = frame->arena};
}

bool tp_frame_crosses_drivers(const struct tp_frame_result *frame)
{
    return frame->driver.device && frame->golden.driver.device && !frame->golden.same_driver;
}

static int by_id(const void *a, const void *b)
{
    return strcmp(((const struct tp_frame_result *)a)->id, ((const struct tp_frame_result *)b)->id);
}

bool tp_results_sort(struct tp_results *results, struct tp_error *error)
{
    TP_SORT(results->frames, by_id);
    TP_EACH (frame, results->frames) {
        if (frame > results->frames.items && by_id(frame - 1, frame) == 0)
            return TP_REJECT(error, "two runs have the frame %s", frame->id);
    }
    return true;
}

enum tp_exit tp_frame_result_exit(const struct tp_frame_result *frame)
{
    if (frame->status == TP_STATUS_ERROR)
        return frame->farm_fault ? TP_EXIT_FARM : TP_EXIT_USAGE;
    return frame->pass ? TP_EXIT_PASSED : TP_EXIT_DIFFERENT;
}

/* The gravest outcome decides the exit code, since a run with errors has not seen every frame. */
struct tp_totals tp_results_totals(const struct tp_results *results)
{
    struct tp_totals totals = {0};
    if (results->strict && results->orphans.count)
        totals.code = TP_EXIT_DIFFERENT;
    TP_EACH (frame, results->frames) {
        totals.statuses[frame->status]++;
        totals.skipped += frame->skipped;
        totals.loose += frame->loose;
        totals.approvable += frame->approvable;
        totals.stale += frame->stale;
        totals.code = MAX(totals.code, tp_frame_result_exit(frame));
    }
    if (results->kind == TP_RUN_REVIEW && totals.code == TP_EXIT_DIFFERENT)
        totals.code = TP_EXIT_PASSED;
    return totals;
}

static int by_text_then_frame(const void *a, const void *b)
{
    const struct tp_warning *first = a;
    const struct tp_warning *second = b;
    int order = strcmp(first->text, second->text);
    return order ? order : strcmp(first->first_frame, second->first_frame);
}

struct tp_warnings tp_results_warnings(const struct tp_results *results)
{
    struct tp_warnings all = {0};
    TP_EACH (frame, results->frames) {
        TP_EACH (text, frame->warnings)
            TP_PUSH(all, (struct tp_warning){*text, frame->id, 1});
    }
    TP_SORT(all, by_text_then_frame);
    size_t kept = 0;
    TP_EACH (warning, all) {
        if (kept && strcmp(all.items[kept - 1].text, warning->text) == 0)
            all.items[kept - 1].frames++;
        else
            all.items[kept++] = *warning;
    }
    all.count = kept;
    return all;
}

void tp_results_finish(struct tp_results *results)
{
    TP_EACH (frame, results->frames)
        tp_arena_finish(&frame->arena);
    free(results->frames.items);
    free(results->orphans.items);
    tp_arena_finish(&results->arena);
    *results = (struct tp_results){0};
}
