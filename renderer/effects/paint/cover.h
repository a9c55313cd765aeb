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
int tp_cover_exposure(const struct tp_cover *cover, vec3s point);
