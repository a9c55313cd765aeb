/* The textures, meshes and targets that a frame needs in memory. */
#pragma once

#include "renderer/cost/sheet.h"
#include "renderer/pipeline/frame.h"

/* Set the first three members, and zero the rest. */
struct tp_inventory {
    const struct tp_frame *frame;
    struct tp_gpu *gpu;
    struct tp_cost_sheet *sheet;
    TP_ARRAY(struct tp_stocked_texture *) textures;
    void *texture_tree;
    void *mesh_tree;
};

/* Notes what one draw of the pass uses. */
void tp_inventory_add(struct tp_inventory *inventory, const struct tp_pass *pass,
                      const struct tp_draw *draw);
/* Once the frame has run, fills the sheet's three lists and their totals. `baked` tells of each
 * pass of the schedule whether a game would draw it only once. */
void tp_inventory_write(struct tp_inventory *inventory, const bool *baked);
void tp_inventory_finish(struct tp_inventory *inventory);

/* Its name, or else its JSON Pointer. */
const char *tp_body_label(const struct tp_body *body);
