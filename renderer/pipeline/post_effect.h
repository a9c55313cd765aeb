/* Reads the file that a post pass's `effect` names: the library's, or a studio's. */
#pragma once

#include "renderer/pipeline/frame.h"

/* The frame owns the result, whose paths are then the scene's own. */
struct tp_post_effect *tp_post_effect_load(struct tp_frame *frame, struct tp_target_set *set,
                                           struct tp_error *error);
