#include "renderer/graph/keys.h"

static bool is_stepwise(const struct tp_pass_spec *spec)
{
    return spec->history.steps && !spec->history.advance;
}

struct tp_target *tp_history_target(struct tp_gpu *gpu, const struct tp_pass_spec *spec,
                                    struct tp_error *error)
{
    struct tp_hasher name = tp_hasher_start("history");
    TP_HASH(&name, spec->history.key);
    struct tp_target *target = tp_target_find(gpu, spec->target, name, error);
    if (target && !tp_digest_equal(&target->contents, &spec->history.key))
        target->steps = 0;
    return target;
}

static void make_key(struct tp_pass *pass)
{
    if (pass->keyed)
        return;
    pass->keyed = true;
    struct tp_hasher hasher = tp_hasher_start("pass");
    tp_target_hash(&pass->spec.target, &hasher);
    TP_HASH(&hasher, pass->spec.clear);
    TP_HASH(&hasher, pass->spec.history.key);
    if (is_stepwise(&pass->spec)) {
        TP_HASH(&hasher, pass->spec.history.steps);
        pass->contents = pass->spec.history.key;
        pass->output.key = tp_hasher_end(&hasher);
        pass->moves = true;
        return;
    }
    TP_EACH (source, pass->reads) {
        make_key(*source);
        pass->moves |= (*source)->moves;
    }
    struct tp_pass *earlier = pass->base ? pass->base : pass->resolves;
    earlier = earlier ? earlier : pass->underlay;
    if (earlier) {
        make_key(earlier);
        pass->moves |= earlier->moves;
        TP_HASH(&hasher, earlier->output.key);
    }
    TP_EACH (draw, pass->draws)
        pass->moves |= tp_draw_hash(draw, &hasher);
    struct tp_hasher with_steps = hasher;
    TP_HASH(&with_steps, pass->spec.history.steps);
    pass->contents = tp_hasher_end(&hasher);
    pass->output.key = tp_hasher_end(&with_steps);
}

/* What moves would fill the cache with targets that are used once. So it has one target, which it
 * keeps drawing over, and which pays when the time stands still. So has an underlay, whose view
 * may follow what moves. */
static bool recall(struct tp_pass *pass, struct tp_gpu *gpu, enum tp_reuse reuse,
                   size_t *moving_count, struct tp_error *error)
{
    make_key(pass);
    if (is_stepwise(&pass->spec)) {
        pass->output.target = tp_history_target(gpu, &pass->spec, error);
        pass->cached =
            pass->output.target && pass->output.target->steps == pass->spec.history.steps;
        return pass->output.target;
    }
    struct tp_hasher name = tp_hasher_start("kept target");
    if (pass->moves || pass->underlies) {
        TP_HASH(&name, *moving_count);
        ++*moving_count;
    } else {
        TP_HASH(&name, pass->contents);
    }
    struct tp_target *target = tp_target_find(gpu, pass->spec.target, name, error);
    if (!target)
        return false;
    pass->output.target = target;
    pass->uses_checkpoints = reuse == TP_REUSE_ALL;
    if (reuse >= (pass->moves ? TP_REUSE_STILL : TP_REUSE_NOTHING) ||
        !tp_digest_equal(&target->contents, &pass->contents) ||
        target->steps > pass->spec.history.steps) {
        target->contents = (struct tp_digest){0};
        target->steps = 0;
    } else {
        pass->cached = target->steps == pass->spec.history.steps;
    }
    return true;
}

bool tp_graph_recall(struct tp_graph *graph, struct tp_gpu *gpu, enum tp_reuse reuse,
                     const struct tp_recent_passes *recent, struct tp_error *error)
{
    size_t moving_count = 0;
    for (size_t i = graph->schedule.count; i-- > 0;) {
        struct tp_pass *pass = graph->schedule.items[i];
        if (pass->spec.keep) {
            if (!recall(pass, gpu, reuse, &moving_count, error))
                return false;
            continue;
        }
        pass->scratch = !pass->wanted && (!pass->over || pass->over->scratch);
        pass->cached = !pass->wanted && (!pass->over || pass->over->cached);
        TP_EACH (reader, pass->readers) {
            pass->scratch &= (*reader)->spec.keep || (*reader)->scratch;
            pass->cached &= (*reader)->cached;
        }
        if (!recent || pass->scratch || pass->spec.aside)
            continue;
        make_key(pass);
        tp_pass_recognize(pass, recent);
        if (!pass->cached && !tp_pass_find_copy(pass, gpu, error))
            return false;
    }
    return true;
}
