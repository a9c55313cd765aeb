#include "renderer/graph/history.h"

#include "renderer/graph/checkpoints.h"

bool tp_history_advance(const struct tp_pass *pass, struct tp_gpu *gpu, struct tp_error *error)
{
    const struct tp_history *history = &pass->spec.history;
    struct tp_target *target = pass->output.target;
    size_t step = pass->uses_checkpoints
                      ? tp_checkpoint_restore(gpu, target, &pass->contents, history->steps)
                      : target->steps;
    for (size_t i = 0; pass->uses_checkpoints && i < TP_MILESTONES; i++) {
        size_t milestone = history->milestones.steps[i];
        if (!milestone || milestone < step)
            continue;
        history->advance(pass, gpu, step, milestone);
        step = milestone;
        if (!tp_gpu_check(gpu, error))
            return false;
        tp_checkpoint_save(gpu, target, &pass->contents, step);
        tp_target_bind(gpu, target);
    }
    history->advance(pass, gpu, step, history->steps);
    return true;
}
