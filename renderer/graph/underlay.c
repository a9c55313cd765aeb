/* Spares a kept pass from drawing all that is still again, each time that something in it moves. */
#include "renderer/gpu/program.h"
#include "renderer/graph/graph.h"

/* Whether another pass moves is not known yet, so a draw that reads one may. */
static bool may_move(const struct tp_draw *draw)
{
    bool moves = draw->geometry.moves;
    TP_EACH (uniform, draw->program->uniforms) {
        const struct tp_input *input = tp_draw_uniform(draw, uniform->name);
        moves |= input && (input->moves || input->kind == TP_INPUT_TARGET);
    }
    return moves;
}

void tp_pass_split_still(struct tp_graph *graph, struct tp_pass *pass)
{
    size_t moving = 0;
    TP_EACH (draw, pass->draws)
        moving += may_move(draw);
    if (!moving || moving == pass->draws.count)
        return;
    struct tp_pass *still = tp_graph_add(graph, pass->name, pass->spec);
    still->underlies = true;
    moving = 0;
    TP_EACH (draw, pass->draws) {
        if (may_move(draw))
            pass->draws.items[moving++] = *draw;
        else
            tp_pass_draw(still, draw);
    }
    pass->draws.count = moving;
    pass->underlay = still;
    pass->spec.start = TP_START_LOADED;
}

void tp_pass_lay_under(const struct tp_pass *pass)
{
    struct tp_target *target = pass->output.target;
    const struct tp_promise *still = &pass->underlay->output;
    struct tp_pixel_box whole = tp_whole_target(&target->spec);
    tp_target_blit(still->target,
                   tp_digest_equal(&target->underlay, &still->key) ? target->overlaid : whole);
    target->underlay = still->key;
    target->overlaid = (struct tp_pixel_box){0};
    TP_EACH (draw, pass->draws) {
        /* Only built-in shaders are trusted to leave vertices within their bounds. */
        bool is_known = draw->program->built_in && tp_pixel_box_area(draw->reach);
        target->overlaid = tp_pixel_box_union(target->overlaid, is_known ? draw->reach : whole);
    }
}
