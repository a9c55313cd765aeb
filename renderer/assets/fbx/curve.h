/* One number of an FBX animation, over time. */
#pragma once

#include "renderer/assets/fbx/records.h"

#define TP_FBX_TICKS 46186158000.0 /* in a second */

enum tp_fbx_span {
    TP_FBX_SPAN_LINEAR,
    TP_FBX_SPAN_CUBIC,
    TP_FBX_SPAN_HOLD,
    TP_FBX_SPAN_JUMP, /* to the next key's value at once */
};

struct tp_fbx_key {
    double time; /* in seconds, and rising */
    float value;
    enum tp_fbx_span span; /* from here to the next key */
    float slopes[2];       /* at the two ends of that */
};

/* The caller frees the items. */
struct tp_fbx_curve {
    struct tp_fbx_key *items;
    size_t count, room;
};

struct tp_fbx_curve tp_fbx_curve_read(struct tp_fbx_record record);
/* It holds its first and last values beyond its keys, and is `fallback` if it has none. */
float tp_fbx_curve_at(const struct tp_fbx_curve *curve, double time, float fallback);
