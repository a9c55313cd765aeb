/* An animated PNG, written a frame at a time so that its length costs no memory. */
#pragma once

#include "common/file.h"
#include "common/image/image.h"

struct tp_animation {
    struct tp_draft file;
    uint32_t frame_count;
    double frames_per_second;
    uint32_t sequence; /* numbers the animation's chunks */
};

bool tp_animation_open(struct tp_animation *animation, const char *path, struct tp_error *error);
/* Every frame must have the first one's size. */
bool tp_animation_add(struct tp_animation *animation, const struct tp_image *frame,
                      struct tp_error *error);
/* The file appears only now. */
bool tp_animation_commit(struct tp_animation *animation, struct tp_error *error);
void tp_animation_finish(struct tp_animation *animation);
