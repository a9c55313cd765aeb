#include "renderer/scene/camera.h"

static bool check_camera(void *object, struct tp_error *error)
{
    const struct tp_camera *camera = object;
    if (camera->has_fov && camera->ortho_height > 0)
        return TP_REJECT_AT(error, "/ortho_height", "give `fov` or `ortho_height`, not both");
    if (glms_vec3_norm(camera->up) <= 1e-6F)
        return TP_REJECT_AT(error, "/up", "`up` is a direction, so it cannot be zero");
    if (camera->far > 0 && camera->far <= camera->near)
        return TP_REJECT_AT(error, "/far", "`far` must lie beyond `near`");
    return tp_track_check(&camera->track, error);
}

#define TP_OWNER struct tp_camera
static const struct tp_field camera_fields[] = {
    TP_FIELD(position, NULL,
             "Where the camera is. By default it frames the objects from the front (+Z), a little "
             "above and to one side.",
             TP_METRES, TP_GIVEN(has_position)),
    TP_FIELD(target, NULL,
             "The point looked at. By default the origin, or with no `position`, the objects' "
             "centre.",
             TP_METRES, TP_GIVEN(has_target)),
    TP_FIELD(up, "[0, 1, 0]", "The picture's up. Looking straight down, the default becomes -Z.",
             TP_METRES),
    TP_FIELD(fov, NULL, "The vertical field of view in degrees; 40 by default.", TP_RANGE(0.1, 170),
             TP_GIVEN(has_fov)),
    TP_FIELD(ortho_height, NULL, "In place of `fov`: an orthographic view this many metres high.",
             TP_RANGE(0.001, 1e5)),
    TP_FIELD(near, NULL, "The nearest distance drawn. By default it fits the scene.",
             TP_RANGE(1e-4, 1e5)),
    TP_FIELD(far, NULL, "The farthest distance drawn. By default it fits the scene.",
             TP_RANGE(1e-3, 1e6)),
    TP_TRACK_FIELDS(tp_aim_keyframe_table),
    {0},
};
const struct tp_table tp_camera_table = TP_TABLE("camera", camera_fields, check_camera);
