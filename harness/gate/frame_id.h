/* A frame's id is TIER/NAME, or TIER/NAME@TIME where a scene has several frames. With ".png" it is
 * also the path of the frame's golden. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The id without its tier. */
const char *tp_frame_name(const char *id);
/* How much of a frame's name is its scene's. */
size_t tp_scene_name_length(const char *frame_name);

/* Whether a pattern from the command line selects a frame. It may be the frame's id or name, its
 * scene's name or file, a folder above any of those, or a glob for any of them. */
bool tp_frame_matches(const char *pattern, const char *id, const char *scene_path);

/* Whether a path from a stored run stays below the folder that it is joined to. */
bool tp_path_is_below(const char *path);
