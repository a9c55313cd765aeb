/* Which passes run, and in what order. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "renderer/gpu/limits.h"
#include "renderer/gpu/source.h"
#include "renderer/graph/graph.h"

bool tp_pass_find_programs(struct tp_pass *pass, struct tp_gpu *gpu, struct tp_error *error)
{
    gpu->tally = (struct tp_tally){0};
    tp_pass_merge_instances(pass, gpu);
    TP_EACH (draw, pass->draws) {
        if (draw > pass->draws.items && tp_draws_share_source(draw - 1, draw)) {
            draw->program = draw[-1].program;
            continue;
        }
        if (!tp_program_find(gpu, draw, error) ||
            (!pass->spec.aside && !tp_program_check_limits(gpu, draw, error)))
            return false;
        tp_shader_mask_merge(&pass->shaders, &draw->program->files);
        TP_EACH_INPUT (input, draw) {
            if (input->kind == TP_INPUT_CODE)
                tp_shader_mask_merge(&pass->shaders, &input->code->source.used);
        }
        /* A `discard` would show what the target held before, which may be another client's. */
        if (!draw->program->built_in && pass->spec.start == TP_START_OVERWRITTEN)
            pass->spec.start = TP_START_CLEARED;
    }
    pass->tally = gpu->tally;
    return true;
}

static void add_read(struct tp_pass *pass, struct tp_pass *source)
{
    if (source->readers.count && source->readers.items[source->readers.count - 1] == pass)
        return;
    TP_PUSH(source->readers, pass);
    TP_PUSH(pass->reads, source);
}

static int by_index(const void *a, const void *b)
{
    return TP_ORDER((*(struct tp_pass *const *)a)->index, (*(struct tp_pass *const *)b)->index);
}

static bool samples(const struct tp_draw *draw, const struct tp_input *input)
{
    TP_EACH (uniform, draw->program->uniforms) {
        if (strcmp(uniform->name, input->name) == 0)
            return true;
    }
    return false;
}

static void list_reads(struct tp_pass *pass)
{
    static_assert(offsetof(struct tp_pass, output) == 0, "a promise leads to its pass");
    if (pass->resolves)
        add_read(pass, pass->resolves);
    if (pass->underlay)
        add_read(pass, pass->underlay);
    TP_EACH (draw, pass->draws) {
        TP_EACH_INPUT (input, draw) {
            struct tp_pass *source =
                input->kind == TP_INPUT_TARGET ? (struct tp_pass *)input->promise : NULL;
            if (source && (!(source->spec.pointer || pass->spec.pointer) || samples(draw, input)))
                add_read(pass, source);
        }
    }
    TP_SORT(pass->reads, by_index);
}

/* `reader` reads `start`, which is among the passes that led to it. */
static bool reject_loop(const struct tp_pass *start, const struct tp_pass *reader,
                        struct tp_error *error)
{
    const char *pointer = start->spec.pointer;
    const char *last = start->name;
    tp_error_set(error, TP_FAULT_INPUT, "a loop: %s", last);
    for (const struct tp_pass *pass = reader;; pass = pass->entered_from) {
        size_t length = strlen(error->detail);
        if (pass == start || strcmp(pass->name, last) != 0)
            snprintf(error->detail + length, sizeof(error->detail) - length, " is read by %s",
                     pass->name);
        last = pass->name;
        pointer = pointer && *pointer ? pointer : pass->spec.pointer;
        if (pass == start)
            break;
    }
    tp_error_locate(error, "%s", pointer ? pointer : "");
    return false;
}

static bool enliven(struct tp_graph *graph, struct tp_pass *pass, const struct tp_pass *reader,
                    struct tp_gpu *gpu, struct tp_error *error)
{
    if (pass->live)
        return !pass->entered_from || reject_loop(pass, reader, error);
    if (!pass->underlies && !tp_pass_find_programs(pass, gpu, error))
        return false;
    if (graph->separates && pass->spec.separable)
        tp_pass_split_still(graph, pass);
    pass->live = true;
    pass->entered_from = reader;
    list_reads(pass);
    TP_EACH (source, pass->reads) {
        if (!enliven(graph, *source, pass, gpu, error))
            return false;
    }
    if (pass->base) {
        pass->base->over = pass;
        if (!enliven(graph, pass->base, pass, gpu, error))
            return false;
    }
    pass->entered_from = NULL;
    return true;
}

/* Whether `pass` depends on anything drawn into the target that `first` starts. */
static bool needs(struct tp_pass *pass, const struct tp_pass *first)
{
    if (pass->asked != first) {
        pass->asked = first;
        pass->answer = pass->first == first || (pass->base && needs(pass->base, first));
        TP_EACH (source, pass->reads)
            pass->answer = pass->answer || needs(*source, first);
    }
    return pass->answer;
}

static void schedule(struct tp_graph *graph, struct tp_pass *pass)
{
    if (pass->order)
        return;
    if (pass->base) {
        schedule(graph, pass->base);
        TP_EACH (reader, pass->base->readers)
            schedule(graph, *reader);
    }
    /* A tiled GPU stores and loads a target that is left and taken up again, so all that its passes
     * sample comes before the first of them, where it can. */
    for (struct tp_pass *later = pass->base ? NULL : pass; later; later = later->over) {
        TP_EACH (source, later->reads) {
            if (!needs(*source, pass))
                schedule(graph, *source);
            /* One that works on a copy of the picture may read maps too. */
            TP_EACH (map, (*source)->reads) {
                if (!needs(*map, pass))
                    schedule(graph, *map);
            }
        }
    }
    TP_EACH (source, pass->reads)
        schedule(graph, *source);
    TP_PUSH(graph->schedule, pass);
    pass->order = graph->schedule.count;
}

bool tp_graph_schedule(struct tp_graph *graph, struct tp_gpu *gpu, struct tp_error *error)
{
    TP_EACH (pass, graph->wanted) {
        if (!enliven(graph, *pass, *pass, gpu, error))
            return false;
    }
    for (int aside = false; aside <= true; aside++) {
        TP_EACH (pass, graph->wanted) {
            if ((*pass)->spec.aside == aside)
                schedule(graph, *pass);
        }
    }
    return true;
}
