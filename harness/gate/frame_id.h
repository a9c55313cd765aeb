/* A frame's id is TIER/NAME[+VARIANT][+CAMERA][@TIME], with a time only where a scene has several.
 * With ".png" it is also the path of the frame's golden. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/buffer.h"

/* The id without its tier. */
const char *tp_frame_name(const char *id);
/* Adds the name of a variant or a camera, unless it is NULL. What no file's name may hold on every
 * system becomes "_". */
void tp_frame_id_append(struct tp_buffer *id, const char *name);
/* Whether a frame of this name could be one of the scene's. */
bool tp_frame_may_belong(const char *frame_name, const char *scene_name);

/* How closely a pattern from the command line fits a frame. A pattern selects only the frames that
 * it fits best, so `low/pond` leaves `low/pond/night` alone, and `rock[12]` leaves `rock1`. */
enum tp_fit {
    TP_FIT_NONE,
    TP_FIT_GLOB,
    TP_FIT_FOLDER, /* a tier, or a folder of scenes */
    TP_FIT_NAME,   /* the frame's without its tier or its time, or its scene's file */
    TP_FIT_ID,
};

/* `scene_name` may be NULL where the id has no variant and no camera. */
enum tp_fit tp_frame_fit(const char *pattern, const char *id, const char *scene_path,
                         const char *scene_name);
/* Sets the flag in `marks` of each of the best fits. Returns false if nothing fits. */
bool tp_mark_best_fits(const enum tp_fit *fits, size_t count, bool *marks);

/* Whether a path from a stored run stays below the folder that it is joined to. */
bool tp_path_is_below(const char *path);
