/* Where an object's triangles land in a target, worked out with no GL. */
#pragma once

#include "renderer/gpu/draw.h"

/* It holds every pixel that the draw can touch. */
struct tp_pixel_box tp_draw_reach(const struct tp_draw *draw, const struct tp_target_spec *target);

/* Those in view, and not culled, that cover less than a pixel. It is 0 for what is no object. A
 * shader's displacement is left out. */
size_t tp_count_small_triangles(const struct tp_draw *draw, const struct tp_target_spec *target);

enum {
    TP_MIPMAP_LEVELS = 16
};

/* Adds the pixels that would read each mipmap of a texture to `pixels`. A triangle counts at the
 * finest level that it needs. Returns false if it can't tell. */
bool tp_measure_mipmaps(const struct tp_draw *draw, const struct tp_target_spec *target,
                        const struct tp_picture *picture, const struct tp_texture *texture,
                        double pixels[TP_MIPMAP_LEVELS]);
