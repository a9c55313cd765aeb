#include "renderer/graph/hold.h"

#include <sys/param.h>

void tp_pass_recognize(struct tp_pass *pass, const struct tp_recent_passes *recent)
{
    for (size_t age = 1; !pass->steady && age <= MIN(recent->count, TP_RECENT_PASSES); age++) {
        const struct tp_recent_pass *seen =
            &recent->items[(recent->count - age) % TP_RECENT_PASSES];
        if (tp_digest_equal(&seen->key, &pass->output.key)) {
            pass->steady = true;
            pass->spared_ms = seen->ms;
        }
    }
}

static bool feeds_change(const struct tp_pass *pass)
{
    bool feeds = pass->wanted || (pass->over && !pass->over->steady);
    TP_EACH (reader, pass->readers)
        feeds |= !(*reader)->steady;
    return feeds;
}

bool tp_pass_find_copy(struct tp_pass *pass, struct tp_gpu *gpu, struct tp_error *error)
{
    if (!pass->steady)
        return true;
    /* Each place in a frame has one copy, so that copies of old frames don't fill the cache. */
    struct tp_hasher name = tp_hasher_start("held target");
    TP_HASH(&name, pass->index);
    tp_hasher_add_text(&name, gpu->tier->name);
    struct tp_target_spec spec = pass->spec.target;
    spec.depth &= pass->over != NULL;

    struct tp_target *copy = tp_target_peek(gpu, spec, name);
    pass->cached = copy && tp_digest_equal(&copy->contents, &pass->output.key);
    if (!pass->cached && !feeds_change(pass))
        return true;
    pass->held = tp_target_find(gpu, spec, name, error);
    return pass->held;
}

void tp_graph_remember(const struct tp_graph *graph, struct tp_recent_passes *recent)
{
    TP_EACH (each, graph->schedule) {
        const struct tp_pass *pass = *each;
        if (!pass->spec.keep && !pass->scratch && !pass->spec.aside)
            recent->items[recent->count++ % TP_RECENT_PASSES] = (struct tp_recent_pass){
                pass->output.key, pass->cached ? pass->spared_ms : pass->ms};
    }
}
