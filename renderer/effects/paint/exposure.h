/* Cuts a piece into rectangles, in each of which as much of the dab arrives at every texel. */
#pragma once

#include "renderer/effects/paint/burial.h"
#include "renderer/effects/paint/cover.h"

struct tp_exposure_cut {
    const struct tp_printer *printer;
    const struct tp_piece *piece;
    const struct tp_bed *bed;
    const struct tp_cover *cover; /* NULL if nothing hides the surface */
    /* Gets texels of the atlas. What is wholly hidden, or is another face's, is left out. */
    void (*take)(void *context, struct tp_texels texels, int exposure);
    void *context;
};

/* The rectangles are the same whatever part of the piece is `spared`. */
void tp_cut_by_exposure(const struct tp_exposure_cut *cut);
