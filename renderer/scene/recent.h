/* The last request's scene, which the next often repeats: at another time, on another tier, or with
 * another camera. */
#pragma once

#include "renderer/scene/scene.h"

/* Zero is none. */
struct tp_recent_scene {
    struct tp_scene scene;
    struct tp_parser parser;
    struct tp_buffer text;  /* as it was last parsed whole; empty unless it was sound */
    struct tp_bytes camera; /* within that, or zero */
    size_t values;          /* outside the camera */
    struct tp_parser camera_parser;
};

/* Leaves in `scene` what tp_scene_parse_text would, and fails as that does. */
bool tp_recent_scene_take(struct tp_recent_scene *recent, struct tp_bytes text,
                          struct tp_error *error);
void tp_recent_scene_finish(struct tp_recent_scene *recent);
