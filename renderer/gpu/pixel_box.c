#include "renderer/gpu/pixel_box.h"

#include <sys/param.h>

#include "renderer/gpu/target.h"

enum {
    MARGIN_PIXELS = 3, /* for points, lines and rounding */
    BLOCK_PIXELS = 4,  /* which a rasteriser shades together, so a box does not part them */
};

struct tp_pixel_box tp_whole_target(const struct tp_target_spec *target)
{
    return (struct tp_pixel_box){.max = {target->width, target->height}};
}

struct tp_pixel_box tp_pixel_box_union(struct tp_pixel_box a, struct tp_pixel_box b)
{
    if (!tp_pixel_box_area(a) || !tp_pixel_box_area(b))
        return tp_pixel_box_area(a) ? a : b;
    return (struct tp_pixel_box){{MIN(a.min[0], b.min[0]), MIN(a.min[1], b.min[1])},
                                 {MAX(a.max[0], b.max[0]), MAX(a.max[1], b.max[1])}};
}

struct tp_pixel_box tp_box_in_pixels(const struct tp_box *box, const mat4s *to_clip,
                                     const struct tp_target_spec *target)
{
    struct tp_pixel_box pixels = tp_whole_target(target);
    struct tp_box extent = tp_box_empty();
    for (int i = 0; i < 8; i++) {
        vec4s corner = glms_mat4_mulv(*to_clip, glms_vec4(tp_box_corner(box, i), 1));
        if (!(corner.w > 0 && isfinite(corner.x + corner.y + corner.w)))
            return pixels;
        tp_box_add(&extent, glms_vec3_divs(glms_vec3(corner), corner.w));
    }
    for (int axis = 0; axis < 2; axis++) {
        int side = pixels.max[axis];
        float half = (float)side / 2;
        int low = (int)((glm_clamp(extent.min.raw[axis], -1, 1) + 1) * half) - MARGIN_PIXELS;
        int high = (int)((glm_clamp(extent.max.raw[axis], -1, 1) + 1) * half) + MARGIN_PIXELS;
        pixels.min[axis] = MAX(low, 0) / BLOCK_PIXELS * BLOCK_PIXELS;
        pixels.max[axis] = MIN(roundup(high, BLOCK_PIXELS), side);
    }
    return pixels;
}
