#include "renderer/passes/core/core.h"
#include "renderer/passes/paint/paint.h"
#include "renderer/passes/water/water.h"

const struct tp_effect *const tp_effects[] = {
    &tp_core_effect,
    &tp_paint_effect,
    &tp_water_effect,
    NULL,
};
