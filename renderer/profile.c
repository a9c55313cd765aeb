/* A request for raw timings: many frames, and no picture. */
#include <string.h>

#include "common/json.h"
#include "renderer/task.h"

enum {
    USUAL_WARMUP = 2,
    MOST_DROPPED_IN_A_ROW = 4,
};

struct samples {
    cJSON *frames;
    cJSON *passes;
    int count;
    int dropped;
    size_t target_bytes;
};

static void add_sample(cJSON *list, double ms)
{
    double scale = pow(10, TP_MS_DECIMALS);
    cJSON_AddItemToArray(list, cJSON_CreateNumber(round(ms * scale) / scale));
}

/* A pass that first runs in a later frame starts with a zero for each frame before. */
static void add_new_passes(struct samples *samples, const struct tp_run *run)
{
    TP_EACH (cost, run->passes) {
        cJSON *pass = samples->passes->child;
        while (pass && strcmp(tp_json_text(pass, "name"), cost->name) != 0)
            pass = pass->next;
        if (!pass) {
            pass = tp_pass_cost_to_json(cost);
            cJSON *list = cJSON_AddArrayToObject(pass, "samples_ms");
            for (int i = 0; i < samples->count; i++)
                add_sample(list, 0);
            cJSON_AddItemToArray(samples->passes, pass);
        }
        if (!cost->cached)
            tp_json_set(pass, "cached", cJSON_CreateFalse());
    }
}

static void add_frame(struct samples *samples, const struct tp_run *run)
{
    add_new_passes(samples, run);
    const cJSON *pass = NULL;
    cJSON_ArrayForEach (pass, samples->passes) {
        double ms = 0;
        TP_EACH (cost, run->passes)
            ms += strcmp(tp_json_text(pass, "name"), cost->name) == 0 ? cost->ms : 0;
        add_sample(tp_json_member(pass, "samples_ms"), ms);
    }
    add_sample(samples->frames, run->frame_ms);
    samples->count++;
    if (run->target_bytes > samples->target_bytes)
        samples->target_bytes = run->target_bytes;
}

static void start_again(struct samples *samples)
{
    cJSON_Delete(samples->frames);
    cJSON_Delete(samples->passes);
    *samples = (struct samples){cJSON_CreateArray(), cJSON_CreateArray(),
                                .dropped = samples->dropped + samples->count};
}

/* A frame whose timings can't be believed is dropped and drawn again. If that keeps happening, all
 * are timed anew between fences, so that one clock stands behind every sample. */
static bool measure(struct tp_task *task, struct samples *samples, struct tp_error *error)
{
    const struct tp_query *query = &task->query;
    task->measures = true;
    bool software = task->renderer->gpu.device.software;
    enum tp_clock clock = query->cpu_time && software ? TP_CLOCK_CPU_TIME : TP_CLOCK_GPU;
    for (int i = 0; i < (query->has_warmup ? query->warmup : USUAL_WARMUP); i++) {
        if (!tp_task_draw(task, query->time, clock, error))
            return false;
    }
    for (int in_a_row = 0; samples->count < query->frames;) {
        if (!tp_task_draw(task, query->time + samples->count * query->step, clock, error))
            return false;
        in_a_row = task->run.trusted ? 0 : in_a_row + 1;
        if (task->run.trusted) {
            add_frame(samples, &task->run);
        } else if (++samples->dropped > query->frames + MOST_DROPPED_IN_A_ROW ||
                   in_a_row > MOST_DROPPED_IN_A_ROW) {
            clock = TP_CLOCK_FENCED;
            start_again(samples);
        }
    }
    return true;
}

bool tp_renderer_profile(struct tp_renderer *renderer, const struct tp_request *request,
                         cJSON **reply)
{
    struct tp_task task;
    struct tp_error error;
    struct samples samples = {cJSON_CreateArray(), cJSON_CreateArray()};
    bool measured =
        tp_task_init(&task, renderer, request, &error) && measure(&task, &samples, &error);
    if (measured) {
        *reply = tp_task_start_reply(&task);
        cJSON_AddNumberToObject(*reply, "frames", samples.count);
        cJSON_AddNumberToObject(*reply, "dropped", samples.dropped);
        cJSON_AddNumberToObject(*reply, "target_bytes", (double)samples.target_bytes);
        cJSON_AddItemToObject(*reply, "frame_ms", samples.frames);
        cJSON_AddItemToObject(*reply, "passes", samples.passes);
    } else {
        *reply = tp_task_problem(&task, &error);
        cJSON_Delete(samples.frames);
        cJSON_Delete(samples.passes);
    }
    tp_task_finish(&task);
    return measured;
}
