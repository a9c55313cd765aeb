/* A dab as rectangles of a paint map, with what a shader needs to put each texel in the brush's
 * space. A print is one rectangle, unless pages, moving faces or a shadow cut it up. */
#pragma once

#include "renderer/effects/paint/canvas.h"
#include "renderer/effects/paint/cover.h"

struct tp_stamp_corner {
    vec2s uv;
    vec3s floor;     /* in brush space, at the island's lowest height */
    vec3s rise;      /* from there to its highest */
    float travel[4]; /* see tp_print_travel */
    float ink[4]; /* hue; then in brush units: half the soft edge, a texel, and the depth limit */
    /* The centre of its shape in the splat picture, or for a wash its metres in the atlas; how far
     * inside the paint a shadow lets it be; and its row in the palette. */
    float cell[4];
};

struct tp_paint_stamp {
    enum tp_tool tool;
    const struct tp_dab *dab;
    struct tp_texels texels;
    struct tp_stamp_corner corners[4]; /* numbered as the bits of tp_box_corner */
};

/* Set the first four members and the printer's first three, and zero the rest. */
struct tp_stamper {
    const struct tp_canvas *canvas;
    const struct tp_paint_scene *scene;
    const struct tp_palette *palette;
    struct tp_space *space; /* which it moves in time */
    struct tp_printer printer;
    struct tp_cover cover;
    TP_ARRAY(struct tp_paint_stamp) stamps;
};

/* Adds the dab's stamps, which share no texel. */
void tp_stamper_add(struct tp_stamper *stamper, const struct tp_dab *dab);
void tp_stamper_finish(struct tp_stamper *stamper);
/* How many stamps from `first` on have one tool and share no texel, and so can be drawn together.
 */
size_t tp_stamper_run(const struct tp_stamper *stamper, size_t first);
