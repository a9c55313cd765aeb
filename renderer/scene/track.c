#include "renderer/scene/track.h"

#define TP_OWNER struct tp_keyframe
/* Versions of clang-format disagree about a macro that is a list in braces. */
/* clang-format off */
#define CHANNEL(title, channel, ...)                                                        \
    {.name = (title), .type = TP_FIELD_VEC3, .offset = offsetof(TP_OWNER, values[channel]), \
     TP_GIVEN(has[channel]), .help = __VA_ARGS__}
/* clang-format on */

static const struct tp_field transform_fields[] = {
    TP_FIELD(time, "0", "Seconds.", TP_SECONDS),
    CHANNEL("position", TP_CHANNEL_POSITION, "Metres.", TP_METRES),
    CHANNEL("rotation", TP_CHANNEL_ROTATION, "Degrees. 0 to 720 is two turns.", TP_DEGREES),
    CHANNEL("scale", TP_CHANNEL_SCALE, "Along each axis.", TP_METRES, .uniform = true),
    {0},
};
const struct tp_table tp_transform_keyframe_table = TP_TABLE("keyframe", transform_fields, NULL);

static const struct tp_field aim_fields[] = {
    TP_FIELD(time, "0", "Seconds.", TP_SECONDS),
    CHANNEL("position", TP_CHANNEL_POSITION, "Metres.", TP_METRES),
    CHANNEL("target", TP_CHANNEL_TARGET, "The point aimed at.", TP_METRES),
    {0},
};
const struct tp_table tp_aim_keyframe_table = TP_TABLE("aim_keyframe", aim_fields, NULL);

bool tp_track_check(const struct tp_track *track, struct tp_error *error)
{
    const struct tp_keyframe *keys = track->keyframes.items;
    for (size_t i = 1; i < track->keyframes.count; i++) {
        if (keys[i].time <= keys[i - 1].time) {
            tp_error_set(error, TP_FAULT_INPUT, "keyframe times must rise, but %g follows %g",
                         keys[i].time, keys[i - 1].time);
            tp_error_locate(error, "/keyframes/%zu/time", i);
            return false;
        }
    }
    return true;
}
