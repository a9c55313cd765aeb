/* Scenes that `extend` others. The daemon sees only the joined scene. */
#pragma once

#include "harness/base/revision.h"

/* Reads a scene, and lays it over those that it extends as a JSON Merge Patch (RFC 7386). Their
 * paths are rewritten to lead from its own folder. Adds each extended file to `files`, found or
 * not.
 */
cJSON *tp_scene_read_extended(const struct tp_revision *revision, const char *path,
                              struct tp_strings *files, struct tp_error *error);
