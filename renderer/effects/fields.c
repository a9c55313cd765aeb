/* Apart from effects.c, so that a program can read scenes without linking what draws them. */
#include "renderer/scene/extension.h"

#define TP_EFFECT(name) extern struct tp_effect_fields tp_##name##_fields;
#include "renderer/effects/list.h"
#undef TP_EFFECT

struct tp_effect_fields *const tp_effect_fields[] = {
#define TP_EFFECT(name) &tp_##name##_fields,
#include "renderer/effects/list.h" /* NOLINT(readability-duplicate-include) */
    NULL};
