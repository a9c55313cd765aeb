#include "renderer/pipeline/effect.h"

#define TP_EFFECT(name) extern const struct tp_effect tp_##name##_effect;
#include "renderer/effects/list.h"
#undef TP_EFFECT

const struct tp_effect *const tp_effects[] = {
#define TP_EFFECT(name) &tp_##name##_effect,
#include "renderer/effects/list.h" /* NOLINT(readability-duplicate-include) */
    NULL};
