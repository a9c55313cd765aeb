#include "renderer/cost/programs.h"

#include <string.h>

#include "renderer/gpu/program.h"
#include "renderer/gpu/source.h"

bool tp_pass_is_resolve(const struct tp_pass *pass)
{
    return pass->resolves ||
           (pass->draws.count && strcmp(pass->draws.items[0].fragment, TP_RESOLVE_SHADER) == 0);
}

size_t tp_frame_programs_find(const struct tp_frame_programs *programs, const struct tp_draw *draw)
{
    size_t number = 0;
    while (number < programs->draws.count &&
           programs->draws.items[number]->program != draw->program)
        number++;
    return number;
}

static void list_programs(struct tp_frame_programs *programs, const struct tp_graph *graph)
{
    TP_EACH (pass, graph->schedule) {
        if ((*pass)->spec.aside || tp_pass_is_resolve(*pass))
            continue;
        TP_EACH (draw, (*pass)->draws) {
            if (tp_frame_programs_find(programs, draw) == programs->draws.count)
                TP_PUSH(programs->draws, draw);
        }
    }
}

bool tp_frame_programs_compile(struct tp_frame_programs *programs, const struct tp_graph *graph,
                               const struct tp_gpu *gpu, struct tp_compilers *compilers,
                               const struct tp_phone_list *phones, struct tp_error *error)
{
    if (!phones->count)
        return true;
    list_programs(programs, graph);
    size_t count = programs->draws.count;
    programs->sources = tp_alloc(2 * count, sizeof(*programs->sources));
    programs->jobs = tp_alloc(count, sizeof(*programs->jobs));
    for (size_t i = 0; i < count; i++) {
        const struct tp_draw *draw = programs->draws.items[i];
        struct tp_source *stages = &programs->sources[2 * i];
        if (!tp_source_assemble(&stages[0], gpu, draw, true, error) ||
            !tp_source_assemble(&stages[1], gpu, draw, false, error))
            return false;
        programs->jobs[i].name = tp_draw_title(draw);
        programs->jobs[i].vertex = tp_buffer_text(&stages[0].text);
        programs->jobs[i].fragment = tp_buffer_text(&stages[1].text);
    }
    return tp_compile(compilers, phones, programs->jobs, count, error);
}

void tp_frame_programs_finish(struct tp_frame_programs *programs)
{
    for (size_t i = 0; i < 2 * programs->draws.count; i++)
        tp_source_finish(&programs->sources[i]);
    free(programs->jobs);
    free(programs->sources);
    free(programs->draws.items);
}

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* What sets it apart from others of its name: its files, and then its switches. */
static char *variant_of(const struct tp_draw *draw)
{
    struct tp_strings files = {0};
    struct tp_strings switches = {0};
    if (tp_draw_code(draw))
        tp_strings_add(&files, "%s", draw->fragment);
    TP_EACH_INPUT (input, draw) {
        if (input->kind == TP_INPUT_FILE)
            tp_strings_add(&files, "%s", input->text);
        else if (input->kind == TP_INPUT_DEFINE && !strchr(input->name, '('))
            tp_strings_add(&switches, "%s%s%s", input->name, *input->text ? "=" : "", input->text);
    }
    TP_SORT(files, alphabetically);
    TP_SORT(switches, alphabetically);
    struct tp_buffer text = {0};
    tp_buffer_extend(&text, 0);
    TP_EACH (file, files)
        tp_buffer_printf(&text, "%s%s", text.size ? " " : "", *file);
    TP_EACH (name, switches)
        tp_buffer_printf(&text, "%s%s", text.size ? " " : "", *name);
    tp_strings_finish(&files);
    tp_strings_finish(&switches);
    return text.data;
}

struct tp_program_cost tp_frame_programs_describe(const struct tp_frame_programs *programs,
                                                  size_t number, const struct tp_phone *phone,
                                                  struct tp_arena *arena)
{
    const struct tp_draw *draw = programs->draws.items[number];
    const struct tp_figures *figures = &programs->jobs[number].figures[tp_phone_index(phone)];
    struct tp_program_cost cost = {
        .name = tp_arena_copy(arena, tp_draw_title(draw)),
        .variant = tp_arena_adopt(arena, variant_of(draw)),
        .vertex = figures->vertex,
        .fragment = figures->fragment,
    };
    if (figures->verdict == TP_COMPILES)
        return cost;
    struct tp_error error;
    tp_source_reject(&programs->sources[2 * number + (figures->verdict != TP_BAD_VERTEX_SHADER)],
                     figures->reason, &error);
    tp_error_untranslate(&error, tp_draw_code(draw));
    cost.reason = tp_arena_copy(arena, error.detail);
    cost.line = error.line;
    return cost;
}
