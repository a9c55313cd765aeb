#include "renderer/scene/animation.h"

#define TP_OWNER struct tp_playback
/* clang-format off */
#define PLAYBACK_FIELDS \
    TP_FIELD(clip, NULL, "A name that `tidepool inspect` lists. By default the first clip."), \
    TP_FIELD(start, "0", "The scene's time at which it starts. Until then it holds its first pose.", \
             TP_SECONDS), \
    TP_FIELD(offset, "0", "The seconds into the clip at which it starts.", TP_SECONDS), \
    TP_FIELD(speed, "1", "0 holds one pose, and a negative speed plays from the end backwards.", \
             TP_RANGE(-1e3, 1e3)), \
    TP_FIELD(loop, "true", "False holds the last pose.")
/* clang-format on */

static const struct tp_field clip_name = TP_FIELD(clip, NULL, "a clip's name");

static const struct tp_field blend_fields[] = {
    PLAYBACK_FIELDS,
    TP_FIELD(weight, "0.5", "Its share of the pose.", TP_FRACTION),
    {0},
};
static const struct tp_table blend_table = TP_TABLE("blend", blend_fields, NULL, &clip_name);

static const struct tp_field animation_fields[] = {
    PLAYBACK_FIELDS,
    TP_LINK(blend, blend_table, "A second clip, whose pose is mixed with this one's."),
    {0},
};
const struct tp_table tp_animation_table =
    TP_TABLE("animation", animation_fields, NULL, &clip_name);

float tp_playback_time(const struct tp_playback *playback, float duration, double time)
{
    double length = (double)duration;
    double played = playback->offset + fmax(time - playback->start, 0) * fabs(playback->speed);
    if (playback->loop && length > 0)
        played -= length * floor(played / length);
    played = fmin(fmax(played, 0), length);
    return (float)(playback->speed < 0 ? length - played : played);
}
