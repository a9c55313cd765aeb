#include "renderer/cost/traffic.h"

#include <sys/param.h>

#include "renderer/cost/programs.h"
#include "renderer/gpu/program.h"

bool *tp_find_baked_passes(const struct tp_graph *graph)
{
    bool *baked = tp_alloc(graph->schedule.count, sizeof(*baked));
    for (size_t i = graph->schedule.count; i-- > 0;) {
        const struct tp_pass *pass = graph->schedule.items[i];
        if (pass->spec.keep) {
            baked[i] = !pass->moves;
            continue;
        }
        baked[i] = pass->scratch && (!pass->over || baked[pass->over->order - 1]);
        TP_EACH (reader, pass->readers)
            baked[i] &= baked[(*reader)->order - 1];
    }
    return baked;
}

static const void *texture_of(const struct tp_input *input)
{
    if (!input || input->kind == TP_INPUT_FLOATS)
        return NULL;
    return input->kind == TP_INPUT_PICTURE ? (const void *)input->picture : input->promise;
}

/* A pass starts with nothing bound. */
static void count_changes(const struct tp_pass *pass, double *counts)
{
    size_t most_units = 0;
    TP_EACH (draw, pass->draws)
        most_units = MAX(most_units, draw->program->uniforms.count);
    const void **units = tp_alloc(most_units, sizeof(void *));
    TP_EACH (draw, pass->draws) {
        counts[TP_PROGRAM_CHANGES] +=
            draw == pass->draws.items || draw->program != draw[-1].program;
        TP_EACH (uniform, draw->program->uniforms) {
            if (uniform->type->base)
                continue;
            const void *texture = texture_of(tp_draw_uniform(draw, uniform->name));
            counts[TP_TEXTURE_CHANGES] += texture != units[uniform->unit];
            units[uniform->unit] = texture;
        }
    }
    free(units);
}

/* Whether no other pass of an ordinary frame comes between the two. */
static bool follows(const bool *baked, const struct tp_pass *earlier, const struct tp_pass *later)
{
    for (size_t i = earlier->order; i + 1 < later->order; i++) {
        if (!baked[i] || baked[later->order - 1])
            return false;
    }
    return true;
}

static double color_bytes(const struct tp_pass *pass)
{
    struct tp_target_spec spec = pass->spec.target;
    spec.depth = false;
    return (double)tp_target_bytes(&spec);
}

/* A target stays in the tiles while its passes follow one another. Depth leaves them only if a
 * later pass goes on with it, and samples only if they are not averaged at once. */
static double stored_bytes(const bool *baked, const struct tp_pass *pass)
{
    if (pass->over)
        return follows(baked, pass, pass->over) ? 0 : (double)tp_target_bytes(&pass->spec.target);
    bool is_averaged = pass->spec.target.samples > 1 && pass->readers.count == 1 &&
                       follows(baked, pass, pass->readers.items[0]);
    return is_averaged ? 0 : color_bytes(pass);
}

static double loaded_bytes(const bool *baked, const struct tp_pass *pass)
{
    if (pass->base)
        return stored_bytes(baked, pass->base);
    if (pass->underlay)
        return color_bytes(pass->underlay);
    if (pass->depth_from)
        return (double)tp_target_bytes(&pass->depth_from->spec.target) -
               color_bytes(pass->depth_from);
    if (tp_pass_is_resolve(pass) && !follows(baked, pass->reads.items[0], pass))
        return color_bytes(pass->reads.items[0]);
    return 0;
}

void tp_count_traffic(const bool *baked, const struct tp_pass *pass, double counts[TP_COUNT_KINDS])
{
    /* It stands for the last frame's target. */
    if (pass->cached && !pass->draws.count)
        return;
    if (!tp_pass_is_resolve(pass))
        count_changes(pass, counts);
    counts[TP_LOADED_BYTES] = loaded_bytes(baked, pass);
    counts[TP_STORED_BYTES] = stored_bytes(baked, pass);
}
