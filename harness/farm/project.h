/* The files of a Godot project, which shaders include by "res://". */
#pragma once

#include "harness/base/revision.h"

/* How a normalised path spells "res://". */
#define TP_PROJECT_ROOT "res:/"

/* The place on disk of such a path: in the folder that holds project.godot, above the scene's
 * shaders or else above the scene. The caller frees it. */
char *tp_project_locate(const struct tp_revision *revision, const char *scene_path,
                        const cJSON *scene, const char *path, struct tp_error *error);
