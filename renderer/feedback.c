/* Targets that read themselves. Each step is a frame of its own, at the step's time, so whatever
 * else they read is as it was then. Their last two steps are kept, so playing forward costs only
 * the new ones, and so are a few checkpoints to go back to. */
#include <string.h>
#include <sys/param.h>

#include "common/json.h"
#include "renderer/graph/ring.h"
#include "renderer/task.h"

enum {
    MAX_SECONDS = 600
};

static unsigned reach_of(const struct tp_frame *frame)
{
    unsigned reach = 0;
    TP_EACH (target, frame->targets.feedback)
        reach |= (*target)->reach;
    if (!(reach & TP_REACH_WORLD))
        return reach;
    TP_EACH (target, frame->targets.all)
        reach |= (*target)->read_by_material ? (*target)->reach : 0;
    TP_EACH (item, frame->items)
        reach |= item->spatial && item->spatial->traits->needs_main_camera ? TP_REACH_CAMERA : 0;
    return reach;
}

static bool is_within(const char *field, unsigned reach)
{
    if (tp_name_index(TP_NAMES("time", "description", "check"), field) >= 0)
        return false;
    if (tp_name_index(TP_NAMES("camera", "post"), field) >= 0)
        return reach & (field[0] == 'c' ? TP_REACH_CAMERA : TP_REACH_POSTS);
    return reach & TP_REACH_WORLD ||
           tp_name_index(TP_NAMES("targets", "assets", "tiers", "globals"), field) >= 0;
}

/* Of all that any step may depend on. That is more than one frame's graph knows, since keyframes
 * have no part in it, so it comes from the scene's text. */
static struct tp_digest history_key(const struct tp_task *task, unsigned reach,
                                    const struct tp_strings *names)
{
    struct tp_hasher hasher = tp_hasher_start("feedback");
    struct tp_error ignored;
    cJSON *json = tp_json_parse(task->request->scene, &ignored);
    const cJSON *field = NULL;
    cJSON_ArrayForEach (field, json) {
        if (!is_within(field->string, reach))
            continue;
        char *text = cJSON_PrintUnformatted(field);
        tp_hasher_add_text(&hasher, field->string);
        tp_hasher_add_text(&hasher, text);
        free(text);
    }
    cJSON_Delete(json);
    TP_HASH(&hasher, task->shaders.key);
    TP_HASH(&hasher, task->size);
    tp_hasher_add_text(&hasher, task->tier->name);
    tp_hasher_add_text(&hasher,
                       reach & TP_REACH_CAMERA ? tp_json_text(task->request->query, "camera") : "");
    TP_EACH (name, *names)
        tp_hasher_add_text(&hasher, *name);
    return tp_hasher_end(&hasher);
}

/* Odd and even numbers of steps have a target each. */
static struct tp_pass_spec after(const struct tp_named_target *target, const struct tp_digest *key,
                                 size_t steps)
{
    struct tp_hasher hasher = tp_hasher_start("feedback target");
    TP_HASH(&hasher, *key);
    TP_HASH(&hasher, (size_t){steps % 2});
    tp_hasher_add_text(&hasher, target->output);
    struct tp_pass_spec spec = target->pass->spec;
    spec.keep = steps > 0;
    spec.history = (struct tp_history){tp_hasher_end(&hasher), steps};
    return spec;
}

/* Has each target hold `steps` steps. A frame that draws the last of them needs those before. */
static void arm(struct tp_frame *frame, const struct tp_digest *key, size_t steps)
{
    TP_EACH (each, frame->targets.feedback) {
        struct tp_named_target *target = *each;
        target->pass->spec = after(target, key, steps);
        if (!steps)
            target->pass->draws.count = 0;
        if (!frame->stepped[0])
            continue;
        target->previous->spec = after(target, key, steps - 1);
        tp_graph_want(&frame->graph, target->pass);
    }
}

/* Sets `done` to the most steps up to `goal` that all the targets hold. A frame that is timed takes
 * its last step again, as a game would have to. */
static bool count_done(struct tp_task *task, const struct tp_digest *key, size_t goal, size_t *done,
                       struct tp_error *error)
{
    size_t held[2] = {SIZE_MAX, SIZE_MAX};
    TP_EACH (each, task->frame.targets.feedback) {
        for (size_t parity = 0; parity < 2; parity++) {
            struct tp_pass_spec spec = after(*each, key, 2 + parity);
            struct tp_target *target = tp_history_target(&task->renderer->gpu, &spec, error);
            if (!target)
                return false;
            if (target->steps > goal - (task->measures || task->query.cold))
                target->steps = 0;
            held[parity] =
                held[parity] == SIZE_MAX || held[parity] == target->steps ? target->steps : 0;
        }
    }
    *done = MAX(held[0], held[1]);
    return true;
}

static size_t count_checkpoints(const struct tp_task *task)
{
    size_t bytes = 0;
    TP_EACH (target, task->frame.targets.feedback)
        bytes += tp_target_bytes(&(*target)->pass->spec.target);
    return task->measures || task->query.cold ? 0 : tp_ring_size(&task->renderer->gpu, bytes);
}

/* Copies the targets, which hold `steps`, to their checkpoints, or else back from those. */
static bool copy_checkpoint(struct tp_task *task, const struct tp_digest *key, size_t steps,
                            bool restores, struct tp_error *error)
{
    size_t ring = count_checkpoints(task);
    for (size_t i = 0; ring && i < task->frame.targets.feedback.count; i++) {
        struct tp_pass_spec spec = after(task->frame.targets.feedback.items[i], key, steps);
        if (!tp_ring_copy(&task->renderer->gpu, &spec, ring, restores, error))
            return false;
    }
    return true;
}

/* Raises `done` to the latest checkpoint up to `goal` that all the targets have. */
static bool restore(struct tp_task *task, const struct tp_digest *key, size_t goal, size_t *done,
                    struct tp_error *error)
{
    size_t ring = count_checkpoints(task);
    for (size_t steps = goal - goal % TP_RING_STEPS; ring && steps > *done;
         steps -= TP_RING_STEPS) {
        bool whole = true;
        TP_EACH (target, task->frame.targets.feedback) {
            struct tp_pass_spec spec = after(*target, key, steps);
            whole &= tp_ring_holds(&task->renderer->gpu, &spec, ring);
        }
        if (whole)
            return copy_checkpoint(task, key, *done = steps, true, error);
    }
    return true;
}

static void add_costs(struct tp_task *task)
{
    TP_EACH (cost, task->run.passes) {
        struct tp_pass_cost *sum = task->step_costs.items;
        size_t index = 0;
        while (index < task->step_costs.count && strcmp(sum[index].name, cost->name) != 0)
            index++;
        if (index == task->step_costs.count)
            TP_PUSH(task->step_costs,
                    (struct tp_pass_cost){tp_arena_copy(&task->parser.arena, cost->name),
                                          .cached = true});
        tp_pass_cost_add(&task->step_costs.items[index], cost);
    }
}

/* What the targets cannot reach is left out of their steps' frames. */
static bool take_steps(struct tp_task *task, const struct tp_digest *key, unsigned reach,
                       const char *const *names, size_t done, size_t goal, enum tp_clock clock,
                       struct tp_error *error)
{
    struct tp_scene scene = task->scene;
    if (!(reach & TP_REACH_WORLD)) {
        scene.objects.count = 0;
        memset(scene.extensions, 0, sizeof(scene.extensions));
    }
    if (!(reach & TP_REACH_POSTS))
        scene.post.count = 0;
    size_t warnings = task->loader.warnings.count;
    bool taken = true;
    for (; taken && done < goal; done++) {
        taken = tp_task_build(task, &scene, (double)done / TP_STEPS_A_SECOND, names, error);
        if (taken)
            arm(&task->frame, key, done + 1);
        task->run = (struct tp_run){clock, task->measures ? TP_REUSE_STILL : TP_REUSE_ALL};
        taken = taken && tp_task_run(task, error);
        add_costs(task);
        if (taken && (done + 1) % TP_RING_STEPS == 0)
            taken = copy_checkpoint(task, key, done + 1, false, error);
    }
    /* A reply must not tell how many steps were taken for it. */
    while (task->loader.warnings.count > warnings)
        free(task->loader.warnings.items[--task->loader.warnings.count]);
    tp_task_drop_frame(task);
    return taken;
}

bool tp_feedback_catch_up(struct tp_task *task, enum tp_clock clock, struct tp_error *error)
{
    double time = task->frame.time;
    if (time > MAX_SECONDS) {
        tp_error_set(error, TP_FAULT_INPUT,
                     "the target %s reads itself, so it takes %d steps a second, for up to %d "
                     "seconds; the time is %g",
                     task->frame.targets.feedback.items[0]->output, TP_STEPS_A_SECOND, MAX_SECONDS,
                     time);
        tp_error_locate(error, "/time");
        return false;
    }
    struct tp_strings names = {0};
    TP_EACH (target, task->frame.targets.feedback)
        tp_strings_add(&names, "%s", (*target)->output);
    unsigned reach = reach_of(&task->frame);
    struct tp_digest key = history_key(task, reach, &names);
    size_t goal = (size_t)fmax(tp_step_at(time) + 1, 0);
    size_t done = 0;
    TP_PUSH(names, NULL);
    bool caught_up = !goal || (count_done(task, &key, goal, &done, error) &&
                               restore(task, &key, goal, &done, error));
    if (caught_up && done < goal)
        caught_up = take_steps(task, &key, reach, (const char *const *)names.items, done, goal,
                               clock, error) &&
                    tp_task_build(task, &task->scene, time, NULL, error);
    if (caught_up)
        arm(&task->frame, &key, goal);
    tp_strings_finish(&names);
    return caught_up;
}

void tp_feedback_account(struct tp_task *task)
{
    TP_EACH (total, task->run.passes) {
        TP_EACH (step, task->step_costs) {
            if (total->cached && strcmp(total->name, step->name) == 0) {
                tp_pass_cost_add(total, step);
                task->run.frame_ms += step->ms;
                task->prepare_ms = fmax(task->prepare_ms - step->ms, 0);
            }
        }
    }
    task->step_costs.count = 0;
}
