/* The files that a scene itself names: the strings in the fields that harness/farm/file_kinds.h
 * lists. */
#pragma once

#include "common/text.h"

/* Adds each, normalized. Some may be no file, as such a field may take a colour or a target too. */
void tp_scene_list_named_files(const cJSON *scene, struct tp_strings *paths);
/* Whether one of those can only be meant as a file. */
bool tp_looks_like_file(const char *text);

/* Rewrites the paths in a scene that lies at `path`, as seen from another scene, to lead from that
 * one's folder. */
void tp_scene_move_paths(cJSON *scene, const char *path);
