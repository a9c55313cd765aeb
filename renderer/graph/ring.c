#include "renderer/graph/ring.h"

#include <sys/param.h>

#include "renderer/graph/checkpoints.h"
#include "renderer/graph/keys.h"

enum {
    LARGEST_RING = 8
};

size_t tp_ring_size(const struct tp_gpu *gpu, size_t bytes)
{
    return bytes && gpu->capabilities.copies_images ? MIN(TP_CHECKPOINT_BYTES / bytes, LARGEST_RING)
                                                    : 0;
}

static struct tp_hasher name_checkpoint(const struct tp_pass_spec *spec, size_t size)
{
    struct tp_hasher name = tp_hasher_start("ring");
    TP_HASH(&name, spec->history.key);
    TP_HASH(&name, (size_t){spec->history.steps / TP_RING_STEPS % size});
    return name;
}

bool tp_ring_holds(struct tp_gpu *gpu, const struct tp_pass_spec *spec, size_t size)
{
    const struct tp_target *copy = tp_target_peek(gpu, spec->target, name_checkpoint(spec, size));
    return copy && copy->steps == spec->history.steps;
}

bool tp_ring_copy(struct tp_gpu *gpu, const struct tp_pass_spec *spec, size_t size, bool restores,
                  struct tp_error *error)
{
    struct tp_target *live = tp_history_target(gpu, spec, error);
    struct tp_target *copy =
        live ? tp_target_find(gpu, spec->target, name_checkpoint(spec, size), error) : NULL;
    if (!copy)
        return false;
    struct tp_target *to = restores ? live : copy;
    tp_target_copy(to, restores ? copy : live);
    to->contents = spec->history.key;
    to->steps = spec->history.steps;
    return true;
}
