/* A dab as rectangles of a paint map, with what a shader needs to put each texel in the brush's
 * space. A print is one rectangle, unless pages, moving faces or a shadow cut it up. */
#pragma once

#include "renderer/effects/paint/burial.h"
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
    /* To `texels`, by a scissor. A smaller rectangle would round otherwise, and a map would then
     * depend on what was left out. */
    bool is_cropped;
    struct tp_stamp_corner corners[4]; /* numbered as the bits of tp_box_corner */
};

/* A piece that later paint does not bury. */
struct tp_spared {
    const struct tp_dab *dab;
    size_t piece;
    struct tp_texels texels;
};

/* Set the first four members and the printer's first three, and zero the rest. */
struct tp_stamper {
    const struct tp_canvas *canvas;
    const struct tp_paint_scene *scene;
    const struct tp_palette *palette;
    struct tp_space *space; /* which it moves in time */
    struct tp_printer printer;
    struct tp_cover cover;
    bool is_sifted;
    TP_ARRAY(struct tp_spared) spared; /* from the last to the first */
    TP_ARRAY(struct tp_piece) pieces;  /* of the printer's dab */
    TP_ARRAY(struct tp_paint_stamp) stamps;
};

/* Finds what is buried among the canvas's deliveries from `first` up to `end`, on a body that does
 * not deform. Just those must then be added, in order, and what is buried gets no stamps. */
void tp_stamper_sift(struct tp_stamper *stamper, const struct tp_dabs *dabs, size_t first,
                     size_t end, const struct tp_picture *splats);
/* Adds the dab's stamps, which share no texel. */
void tp_stamper_add(struct tp_stamper *stamper, const struct tp_dab *dab);
void tp_stamper_finish(struct tp_stamper *stamper);
