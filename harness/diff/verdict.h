/* The gate: whether a frame matches its golden, and if not, by which rule, how much and where.
 *
 * A pixel counts as changed unless a mask, the rounding allowance or edge tolerance excuses it.
 * The rules then weigh the changed pixels by how visible FLIP finds them. */
#pragma once

#include "common/gate/tolerance.h"
#include "common/image/image.h"

enum tp_rule {
    TP_RULE_LOCAL,
    TP_RULE_MEAN,
    TP_RULE_ALPHA,
    TP_RULE_COUNT,
};

extern const char *const tp_rule_names[TP_RULE_COUNT];

struct tp_comparison {
    const struct tp_image *golden;
    const struct tp_image *actual;
    struct tp_limits limits;
    struct tp_masks masks;
    int threads; /* 0 uses every core */
    /* Optional. Receives the heat map, to finish; it has no pixels if the sizes differ. */
    struct tp_image *heat;
};

struct tp_reading {
    double value;
    double limit;
    struct tp_rectangle where;
};

struct tp_verdict {
    bool pass;
    bool same_size; /* if not, nothing was measured */
    int golden_size[2];
    int actual_size[2];
    double flip_mean; /* the plain metric, before any allowance */
    double flip_max;
    size_t different_pixels; /* in any bit */
    size_t changed_pixels;
    struct tp_reading readings[TP_RULE_COUNT];
    /* The allowances that were in force. The masks are borrowed. */
    int rounding;
    int edges;
    struct tp_masks masks;
};

struct tp_verdict tp_verdict_reach(const struct tp_comparison *comparison);

static inline bool tp_reading_holds(const struct tp_reading *reading)
{
    return reading->value <= reading->limit;
}

static inline bool tp_verdict_is_identical(const struct tp_verdict *verdict)
{
    return verdict->same_size && !verdict->different_pixels;
}

/* One line for a person. The caller frees it. */
char *tp_verdict_describe(const struct tp_verdict *verdict);
