/* Which paint is buried under later paint, and so need not be drawn. A texel keeps its greatest
 * mask and its last hue, so in a long history most dabs leave no trace. Every bound here errs
 * towards drawing, and so a map has the same bytes whatever is left out. */
#pragma once

#include "renderer/effects/paint/bake.h"
#include "renderer/effects/paint/print.h"

/* A print in one window of the map. */
struct tp_piece {
    const struct tp_print *print;
    struct tp_window window;
    struct tp_texels spared; /* in the map: all that later paint may leave of it */
};

struct tp_burial {
    const struct tp_bed *bed;
    const struct tp_picture *splats;
    uint32_t *squares; /* for each small square of the map: 1 + its first patch, or 0 */
    TP_ARRAY(struct tp_patch) patches;
    TP_ARRAY(struct tp_coat) coats; /* what the printer's dab would add to those */
};

void tp_burial_init(struct tp_burial *burial, const struct tp_bed *bed,
                    const struct tp_picture *splats);
void tp_burial_finish(struct tp_burial *burial);

/* Narrows `spared` for a piece of the printer's dab, and returns whether any is left. Dabs come
 * from the last to the first. */
bool tp_burial_spares(struct tp_burial *burial, const struct tp_printer *printer,
                      struct tp_piece *piece);
/* Ends a dab. Its coats bury earlier ones only if nothing keeps it from the surface. */
void tp_burial_settle(struct tp_burial *burial, bool is_shadowed);
