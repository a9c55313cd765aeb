/* The colours of paint. Most are only a hue, which one channel of a map holds. The others go into
 * a palette, and a map then holds their places in that. */
#pragma once

#include "renderer/assets/picture.h"
#include "renderer/effects/paint/fields.h"

/* It has no padding, so it can be hashed. */
struct tp_ink {
    float hue;      /* from 0 up to 1 */
    uint32_t exact; /* 0x01BBGGRR, or 0 where the hue is all */
};

struct tp_ink tp_ink_of(const struct tp_paint *paint, struct tp_color color);
/* As shaders/paint/paint.glsl makes it. */
struct tp_color tp_ink_color(const struct tp_paint *paint, struct tp_ink ink);

struct tp_palette {
    TP_ARRAY(uint32_t) colors; /* the exact ones, sorted */
    /* Row 0 has the hues, and the colours follow. Column 0 is no paint. */
    struct tp_picture picture;
};

/* Finds the palette of all the scene's paint, or NULL if that has only hues. It belongs to the
 * cache, under a `key` of all the colours. */
bool tp_palette_of(const struct tp_paint_scene *scene, struct tp_cache *cache,
                   const struct tp_digest *key, const struct tp_palette **palette,
                   struct tp_error *error);
/* What a map holds for an ink: its column and its row, from 0 to 1. */
vec2s tp_palette_place(const struct tp_palette *palette, struct tp_ink ink);
