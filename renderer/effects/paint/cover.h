/* What hides a surface from a dab: a depth map, seen along the dab's direction. */
#pragma once

#include "renderer/effects/paint/print.h"
#include "renderer/world/query.h"

enum {
    TP_FULL_EXPOSURE = 8
};

/* All in brush space. Zero is ready. */
struct tp_cover {
    vec2s origin; /* of cell (0, 0) */
    float cell;
    int size[2];
    float roof;             /* nothing before it is reached, or hides anything */
    TP_ARRAY(float) limits; /* for each cell: the depth past which a surface is hidden */
};

/* For the printer's last dab, which has prints, with `space` at its time. Returns false if nothing
 * can be hidden. */
bool tp_cover_draw(struct tp_cover *cover, const struct tp_printer *printer,
                   const struct tp_space *space);
void tp_cover_finish(struct tp_cover *cover);

/* From 0, for a hidden point, to TP_FULL_EXPOSURE. */
static inline int tp_cover_exposure(const struct tp_cover *cover, vec3s point)
{
    if (point.z < cover->roof)
        return 0;
    int cell[2];
    float share[2];
    for (int axis = 0; axis < 2; axis++) {
        float place = (point.raw[axis] - cover->origin.raw[axis]) / cover->cell - 0.5F;
        place = glm_min(glm_max(place, 0), (float)cover->size[axis] - 1.001F);
        cell[axis] = (int)place;
        share[axis] = place - (float)cell[axis];
    }
    const float *low = &cover->limits.items[cell[1] * cover->size[0] + cell[0]];
    const float *high = low + cover->size[0];
    bool seen[] = {point.z <= low[0], point.z <= low[1], point.z <= high[0], point.z <= high[1]};
    if (seen[0] == seen[1] && seen[1] == seen[2] && seen[2] == seen[3])
        return seen[0] * TP_FULL_EXPOSURE;
    float part = glm_lerp(glm_lerp(seen[0], seen[1], share[0]),
                          glm_lerp(seen[2], seen[3], share[0]), share[1]);
    return (int)(part * TP_FULL_EXPOSURE + 0.5F);
}
