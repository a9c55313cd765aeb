/* Cameras by name. */
#pragma once

#include "renderer/world/world.h"

/* One of the scene's `cameras`, or else one inside a model, as it stands at the world's time. It
 * lasts as long as the world. */
const struct tp_camera *tp_camera_find(struct tp_world *world, const char *name,
                                       struct tp_error *error);
