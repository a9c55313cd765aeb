#include "renderer/passes/runner.h"

#include <string.h>

static void find_target(struct tp_step *step)
{
    const struct tp_pass *pass = step->pass;
    struct tp_gpu *gpu = step->frame->gpu;
    if (!pass->describe) {
        step->target = step->base ? step->base->target : NULL;
        return;
    }
    struct tp_hasher hasher = tp_hasher_start(pass->name);
    step->borrowed = !pass->key || !pass->key(step, &hasher);
    if (step->borrowed) {
        step->target = tp_target_borrow(gpu, pass->describe(step));
        return;
    }
    struct tp_digest key = tp_hasher_end(&hasher);
    step->target = tp_target_keep(gpu, pass->describe(step), &key);
    step->cached = step->target->filled && !step->frame->cold;
}

static void draw_step(struct tp_step *step)
{
    struct tp_gpu *gpu = step->frame->gpu;
    if (gpu->capabilities.debug_groups)
        tp_gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, step->name);
    if (step->target)
        tp_target_bind(step->target);
    step->pass->draw(step);
    if (gpu->capabilities.debug_groups)
        tp_gl.PopDebugGroup();
}

static bool run_step(struct tp_step *step, struct tp_timer *timer, struct tp_error *error)
{
    struct tp_gpu *gpu = step->frame->gpu;
    step->hasher = tp_hasher_start(NULL);
    gpu->tally = (struct tp_tally){0};
    find_target(step);
    tp_timer_begin(timer);
    if (!step->cached && !gpu->failed)
        draw_step(step);
    tp_timer_end(timer);
    step->tally = gpu->tally;
    bool drawn = tp_gpu_check(gpu, error);

    if (step->pass->describe && !step->borrowed) {
        if (!step->cached)
            step->target->shaders = step->tally.shaders;
        step->target->filled = drawn;
        step->tally.shaders = step->target->shaders;
    }
    if (drawn && step->target)
        tp_step_digest(step, step->target);
    if (!drawn && error->fault != TP_FAULT_INPUT)
        tp_error_prefix(error, "in the pass %s", step->name);
    return drawn;
}

static void return_targets(struct tp_plan *plan, const struct tp_step *done)
{
    TP_EACH (step, plan->steps) {
        if (step->borrowed && step->last_user == done)
            tp_target_return(step->target);
    }
}

static void account(struct tp_run *run, struct tp_step *step, double ms)
{
    size_t index = 0;
    while (index < run->passes.count && strcmp(run->passes.items[index].name, step->name) != 0)
        index++;
    if (index == run->passes.count)
        TP_PUSH(run->passes, (struct tp_pass_cost){step->name, .cached = true});
    struct tp_pass_cost *cost = &run->passes.items[index];
    cost->ms += ms;
    cost->cached &= step->cached;
    cost->tally.draws += step->tally.draws;
    cost->tally.triangles += step->tally.triangles;
    cost->tally.compiled |= step->tally.compiled;
    tp_shader_mask_merge(&cost->tally.shaders, &step->tally.shaders);
    TP_HASH(&step->hasher, cost->digest);
    cost->digest = tp_hasher_end(&step->hasher);
    tp_shader_mask_merge(&run->shaders, &step->tally.shaders);
}

/* Each target counts once, however many steps had it. */
static size_t target_bytes(const struct tp_plan *plan)
{
    size_t bytes = 0;
    TP_EACH (step, plan->steps) {
        const struct tp_step *first = plan->steps.items;
        while (first->target != step->target)
            first++;
        if (step->target && first == step)
            bytes += tp_target_bytes(&step->target->spec);
    }
    return bytes;
}

bool tp_run_plan(struct tp_run *run, struct tp_plan *plan, enum tp_clock clock,
                 struct tp_error *error)
{
    struct tp_gpu *gpu = plan->last->frame->gpu;
    struct tp_timer timer;
    tp_timer_init(&timer, &gpu->capabilities, clock);
    bool drawn = true;
    TP_EACH (step, plan->steps) {
        if (drawn && step->live) {
            drawn = run_step(step, &timer, error);
            return_targets(plan, step);
        }
    }
    if (drawn) {
        run->trusted = tp_timer_collect(&timer);
        run->clock = timer.clock;
        run->frame_ms = timer.frame_ms;
        run->target_bytes = target_bytes(plan);
        const struct tp_span *span = timer.spans.items;
        TP_EACH (step, plan->steps) {
            if (step->live)
                account(run, step, span++->ms);
        }
    }
    tp_timer_finish(&timer);
    /* A reset may show only once the frame has been waited for. */
    return drawn && tp_gpu_check(gpu, error);
}

void tp_run_finish(struct tp_run *run)
{
    free(run->passes.items);
    *run = (struct tp_run){0};
}
