#include "renderer/passes/core/core.h"

const struct tp_effect *const tp_effects[] = {
    &tp_core_effect,

    NULL,
};
