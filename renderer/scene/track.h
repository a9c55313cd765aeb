/* Keyframes, for anything that moves. */
#pragma once

#include "common/field.h"

enum tp_easing {
    TP_EASING_LINEAR,
    TP_EASING_SMOOTH,
    TP_EASING_STEP,
};

enum tp_channel {
    TP_CHANNEL_POSITION,
    TP_CHANNEL_ROTATION,
    TP_CHANNEL_SCALE,
    TP_CHANNEL_TARGET,
    TP_CHANNEL_COUNT,
};

/* A keyframe may set any of the channels; each is interpolated between the keyframes that do. */
struct tp_keyframe {
    double time;
    vec3s values[TP_CHANNEL_COUNT];
    bool has[TP_CHANNEL_COUNT];
};

struct tp_track {
    TP_ARRAY(struct tp_keyframe) keyframes; /* in order of time */
    enum tp_easing easing;
    bool loop;
};

extern const struct tp_table tp_transform_keyframe_table; /* position, rotation, scale */
extern const struct tp_table tp_aim_keyframe_table;       /* position, target */

enum {
    TP_MAX_KEYFRAMES = 10000
};

/* The rows for a member named `track`, whose fields stand directly in the owner's JSON. */
/* clang-format off */
#define TP_TRACK_FIELDS(keyframe_table) \
    {.name = "keyframes", .type = TP_FIELD_LIST, .offset = offsetof(TP_OWNER, track.keyframes), \
     .max = TP_MAX_KEYFRAMES, .table = &(keyframe_table), \
     .help = "Poses in order of time. What no keyframe sets keeps its plain value."}, \
    TP_EASING_FIELDS
#define TP_EASING_FIELDS \
    {.name = "easing", .type = TP_FIELD_CHOICE, .offset = offsetof(TP_OWNER, track.easing), \
     .fallback = "\"linear\"", TP_CHOICES("linear", "smooth", "step"), \
     .help = "How values pass between keyframes. `smooth` is a spline through them."}, \
    {.name = "loop", .type = TP_FIELD_BOOL, .offset = offsetof(TP_OWNER, track.loop), \
     .fallback = "false", .help = "Repeat from the first keyframe after the last."}
/* clang-format on */

bool tp_track_check(const struct tp_track *track, struct tp_error *error);
