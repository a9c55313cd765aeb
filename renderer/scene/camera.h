/* A camera as a scene gives it. The table in camera.c explains each field. */
#pragma once

#include "renderer/scene/track.h"

struct tp_camera {
    const char *name; /* among the scene's `cameras`, or NULL */
    vec3s position;
    bool has_position;
    vec3s target;
    bool has_target;
    vec3s up;
    float fov;
    bool has_fov;
    float ortho_height; /* 0 for perspective */
    float near;         /* 0 to fit the scene */
    float far;
    struct tp_track track;
};

extern const struct tp_table tp_camera_table;
