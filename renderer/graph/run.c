#include "renderer/graph/run.h"

#include "common/clock.h"
#include "renderer/graph/history.h"

struct runner {
    struct tp_graph *graph;
    struct tp_gpu *gpu;
    struct tp_error *error;
};

static bool prepare(const struct runner *runner, const struct tp_run *run)
{
    struct tp_graph *graph = runner->graph;
    /* A pass's digest is of all its draws. GLES 2.0 can't copy depth. */
    graph->separates = !run->digests && runner->gpu->tier->api != TP_API_GLES2;
    if (!tp_graph_schedule(graph, runner->gpu, runner->error) ||
        !tp_graph_recall(graph, runner->gpu, run->reuse, run->recent, runner->error))
        return false;
    TP_EACH (pass, graph->schedule) {
        if ((*pass)->cached)
            continue;
        (*pass)->first->last_user = *pass;
        TP_EACH (source, (*pass)->reads)
            (*source)->first->last_user = *pass;
    }
    TP_EACH (pass, graph->wanted)
        (*pass)->first->last_user = NULL;
    return true;
}

static struct tp_target *borrow(const struct runner *runner, struct tp_target_spec spec)
{
    return tp_target_borrow(runner->gpu, spec, "pooled target", runner->error);
}

static struct tp_target *depth_of(const struct tp_pass *pass)
{
    return pass->depth ? pass->depth : pass->output.target;
}

static void start(struct tp_gpu *gpu, struct tp_pass *pass)
{
    const struct tp_pass_spec *spec = &pass->spec;
    struct tp_target *target = pass->output.target;
    if (spec->start == TP_START_OVERWRITTEN)
        tp_target_invalidate(gpu, target, true);
    tp_target_bind(gpu, target);
    if (pass->base)
        pass->depth = pass->base->depth;
    else if (pass->depth_from)
        pass->depth = depth_of(pass->depth_from);
    if (pass->depth)
        tp_target_use_depth(pass->depth);
    if (spec->start == TP_START_CLEARED && !(spec->history.advance && target->steps))
        (pass->depth ? tp_target_clear_color : tp_target_clear)(spec->clear);
    if (pass->resolves)
        tp_target_blit(pass->resolves->output.target, tp_whole_target(&spec->target));
    if (pass->underlay)
        tp_pass_lay_under(pass);
    else
        target->underlay = (struct tp_digest){0};
}

static bool draw(const struct runner *runner, struct tp_pass *pass)
{
    struct tp_gpu *gpu = runner->gpu;
    const struct tp_pass_spec *spec = &pass->spec;
    if (!spec->keep)
        pass->output.target = pass->base ? pass->base->output.target : borrow(runner, spec->target);
    struct tp_target *target = pass->output.target;
    if (!target)
        return false;

    gpu->tally = pass->tally;
    tp_gpu_label(gpu, pass->name);
    start(gpu, pass);
    bool drawn = !spec->history.advance || tp_history_advance(pass, gpu, runner->error);
    for (size_t i = 0; !spec->history.advance && i < pass->draws.count; i++)
        tp_gpu_draw(gpu, &pass->draws.items[i]);
    if (pass->depth)
        tp_target_use_depth(target);
    if (!pass->over && spec->target.color != TP_COLOR_NONE)
        tp_target_invalidate(gpu, target, false);
    tp_gpu_label(gpu, NULL);
    pass->tally = gpu->tally;

    drawn = drawn && tp_gpu_check(gpu, runner->error);
    target->contents = drawn ? pass->contents : (struct tp_digest){0};
    target->steps = spec->history.steps;
    if (!drawn)
        tp_error_prefix(runner->error, "in the pass %s", pass->name);
    return drawn;
}

static void release(const struct runner *runner, const struct tp_pass *pass,
                    const struct tp_pass *user)
{
    struct tp_target *target = pass->output.target;
    if (pass->first->last_user == user && target->taken) {
        tp_target_invalidate(runner->gpu, target, true);
        target->taken = false;
    }
}

/* Only plain targets can be read back, so any other goes through copies that no graph lists. */
static bool digest(const struct runner *runner, struct tp_pass *pass)
{
    struct tp_graph *graph = runner->graph;
    size_t first_copy = graph->passes.count;
    const struct tp_target_spec *spec = &pass->spec.target;
    const struct tp_pass *plain = spec->color == TP_COLOR_RGBA8 && spec->samples <= 1
                                      ? pass
                                      : tp_graph_copy(graph, pass->name, pass, TP_COLOR_RGBA8);
    for (size_t i = first_copy; i < graph->passes.count; i++) {
        if (!tp_pass_find_programs(graph->passes.items[i], runner->gpu, runner->error) ||
            !draw(runner, graph->passes.items[i]))
            return false;
    }
    struct tp_image image;
    tp_target_read(plain->output.target, 0, spec->height, &image);
    pass->digest = tp_digest_of((struct tp_bytes){image.pixels, tp_image_bytes(&image)});
    tp_image_finish(&image);
    for (size_t i = first_copy; i < graph->passes.count; i++)
        release(runner, graph->passes.items[i], NULL);
    return true;
}

static bool is_depth_written_after(const struct tp_pass *pass)
{
    bool written = false;
    for (const struct tp_pass *later = pass->over; later; later = later->over) {
        TP_EACH (draw, later->draws)
            written |= draw->state.depth == TP_DEPTH_WRITE || draw->state.stencil;
    }
    return written;
}

/* Fills the pass's copy, or takes up from it. No game would, so it has a span to itself. */
static bool hold(const struct runner *runner, struct tp_pass *pass, struct tp_timer *timer)
{
    tp_timer_begin(timer);
    if (!pass->cached) {
        tp_target_copy(pass->held, pass->output.target);
        tp_target_copy_depth(pass->held, depth_of(pass));
        pass->held->contents = pass->output.key;
    } else if (!pass->over || pass->over->cached) {
        pass->output.target = pass->held;
    } else if ((pass->output.target = borrow(runner, pass->spec.target))) {
        tp_target_copy(pass->output.target, pass->held);
        if (is_depth_written_after(pass))
            tp_target_copy_depth(pass->output.target, pass->held);
        else
            pass->depth = pass->held;
    }
    tp_timer_end(timer);
    return pass->output.target;
}

/* `timer` is NULL for the passes that stand aside. */
static bool run_pass(const struct runner *runner, struct tp_pass *pass, struct tp_timer *timer,
                     bool digests)
{
    bool drawn = true;
    if (!pass->cached) {
        if (timer)
            tp_timer_begin(timer);
        drawn = draw(runner, pass);
        if (timer)
            tp_timer_end(timer);
    }
    if (!drawn || (pass->held && !hold(runner, pass, timer)) ||
        (digests && !pass->scratch && !digest(runner, pass)))
        return false;
    for (size_t i = 0; !pass->cached && i < pass->reads.count; i++)
        release(runner, pass->reads.items[i], pass);
    return true;
}

static bool run_frame(const struct runner *runner, struct tp_run *run, size_t count)
{
    struct tp_pass **passes = runner->graph->schedule.items;
    struct tp_timer timer;
    tp_timer_init(&timer, &runner->gpu->capabilities, run->clock);
    bool drawn = true;
    for (size_t i = 0; drawn && i < count; i++)
        drawn = (!run->onlooker || run->onlooker->see(run->onlooker, passes[i], runner->error)) &&
                run_pass(runner, passes[i], &timer, run->digests);
    if (drawn) {
        run->trusted = tp_timer_collect(&timer);
        run->clock = timer.clock;
        run->frame_ms = timer.frame_ms;
        const struct tp_span *span = timer.spans.items;
        for (size_t i = 0; i < count; i++) {
            passes[i]->ms = passes[i]->cached ? 0 : span++->ms;
            if (passes[i]->held)
                run->frame_ms = fmax(run->frame_ms - span++->ms, 0);
        }
    }
    tp_timer_finish(&timer);
    return drawn;
}

bool tp_graph_run(struct tp_graph *graph, struct tp_gpu *gpu, struct tp_run *run,
                  struct tp_error *error)
{
    const struct runner runner = {graph, gpu, error};
    double began = tp_clock_ms();
    if (!prepare(&runner, run))
        return false;
    run->prepare_ms = tp_clock_ms() - began;

    if (run->dry) {
        TP_EACH (pass, graph->schedule)
            tp_shader_mask_merge(&run->shaders, &(*pass)->shaders);
        return true;
    }

    size_t count = 0;
    while (count < graph->schedule.count && !graph->schedule.items[count]->spec.aside)
        count++;
    bool drawn = run_frame(&runner, run, count);
    for (size_t i = count; drawn && i < graph->schedule.count; i++)
        drawn = run_pass(&runner, graph->schedule.items[i], NULL, false);
    if (drawn)
        tp_graph_account(graph, run);
    if (drawn && run->recent)
        tp_graph_remember(graph, run->recent);
    /* A reset may show only once the frame has been waited for. */
    return drawn && tp_gpu_check(gpu, error);
}

void tp_run_finish(struct tp_run *run)
{
    free(run->passes.items);
    *run = (struct tp_run){0};
}
