#include "renderer/graph/graph.h"

#include <assert.h>

void tp_graph_finish(struct tp_graph *graph)
{
    TP_EACH (each, graph->passes) {
        struct tp_pass *pass = *each;
        if (pass->output.target)
            pass->output.target->taken = false;
        free(pass->draws.items);
        free(pass->reads.items);
        free(pass->readers.items);
    }
    free(graph->passes.items);
    free(graph->wanted.items);
    free(graph->schedule.items);
}

struct tp_pass *tp_graph_add(struct tp_graph *graph, const char *name, struct tp_pass_spec spec)
{
    struct tp_pass *pass = tp_arena_alloc(graph->arena, 1, sizeof(*pass));
    *pass = (struct tp_pass){.name = name, .index = graph->passes.count, spec, .first = pass};
    TP_PUSH(graph->passes, pass);
    return pass;
}

void tp_pass_go_on_from(struct tp_pass *pass, struct tp_pass *base)
{
    assert(!base->spec.keep);
    pass->spec.target = base->spec.target;
    pass->spec.start = TP_START_LOADED;
    pass->base = base;
    pass->first = base->first;
}

struct tp_pass *tp_graph_draw_over(struct tp_graph *graph, const char *name, struct tp_pass *base)
{
    struct tp_pass *pass = tp_graph_add(graph, name, (struct tp_pass_spec){0});
    tp_pass_go_on_from(pass, base);
    return pass;
}

struct tp_pass *tp_graph_filter(struct tp_graph *graph, const char *name,
                                struct tp_target_spec target, const struct tp_draw *draw)
{
    struct tp_pass *pass =
        tp_graph_add(graph, name, (struct tp_pass_spec){target, TP_START_OVERWRITTEN});
    tp_pass_draw(pass, draw);
    return pass;
}

struct tp_pass *tp_graph_copy(struct tp_graph *graph, const char *name, struct tp_pass *source,
                              enum tp_color_format format)
{
    const struct tp_target_spec *from = &source->spec.target;
    struct tp_target_spec to = {from->width, from->height, format};
    if (from->samples <= 1 || graph->capabilities->resolves_by_shader) {
        struct tp_draw draw =
            tp_screen_draw(graph->arena, from->samples > 1 ? TP_RESOLVE_SHADER : "copy.frag");
        tp_draw_read(&draw, "u_source", source, TP_NEAREST);
        return tp_graph_filter(graph, name, to, &draw);
    }
    to.color = from->color;
    struct tp_pass *pass =
        tp_graph_add(graph, name, (struct tp_pass_spec){to, TP_START_OVERWRITTEN});
    pass->resolves = source;
    return format == to.color ? pass : tp_graph_copy(graph, name, pass, format);
}

void tp_pass_draw(struct tp_pass *pass, const struct tp_draw *draw)
{
    TP_PUSH(pass->draws, *draw);
}

bool tp_draw_read(struct tp_draw *draw, const char *uniform, struct tp_pass *source,
                  struct tp_sampling sampling)
{
    if (source) {
        struct tp_input *input = tp_draw_add(draw, uniform, TP_INPUT_TARGET);
        input->promise = &source->output;
        input->sampling = sampling;
    }
    return source;
}

void tp_graph_want(struct tp_graph *graph, struct tp_pass *pass)
{
    pass->wanted = true;
    TP_PUSH(graph->wanted, pass);
}
