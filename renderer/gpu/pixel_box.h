/* Rectangles of a target's pixels. */
#pragma once

#include "common/math.h"

struct tp_target_spec;

/* From the bottom left. `max` is one past the last, and zero is empty. */
struct tp_pixel_box {
    int min[2];
    int max[2];
};

static inline int tp_pixel_box_area(struct tp_pixel_box box)
{
    return (box.max[0] - box.min[0]) * (box.max[1] - box.min[1]);
}

struct tp_pixel_box tp_whole_target(const struct tp_target_spec *target);
struct tp_pixel_box tp_pixel_box_union(struct tp_pixel_box a, struct tp_pixel_box b);
/* It holds every pixel that can be drawn by what lies in `box`. */
struct tp_pixel_box tp_box_in_pixels(const struct tp_box *box, const mat4s *to_clip,
                                     const struct tp_target_spec *target);
