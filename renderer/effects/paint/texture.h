/* The pictures that paint, slimes and guns sample: generated, unless the scene gives its own. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/effects/paint/fields.h"

/* The slime picture has a normal's X and Y, along U and V, in red and green; then this. */
enum {
    TP_SLIME_ALBEDO = 2
};

/* They belong to the loader's cache. */
struct tp_paint_pictures {
    const struct tp_picture *slime;
    const struct tp_picture *splats;   /* see splat.h */
    const struct tp_picture *caustics; /* NULL with no water gun */
};

/* Reports all the missing files in one go. */
bool tp_paint_pictures_load(struct tp_paint_pictures *pictures, const struct tp_paint_scene *scene,
                            struct tp_loader *loader, struct tp_error *error);
