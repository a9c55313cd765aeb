/* Watches a frame being drawn, and charges each draw to its pass, object, material and program. */
#pragma once

#include "renderer/cost/counter.h"
#include "renderer/cost/inventory.h"
#include "renderer/cost/ledger.h"
#include "renderer/graph/run.h"

struct tp_census {
    struct tp_onlooker onlooker; /* for a run that reuses nothing */
    const struct tp_frame *frame;
    bool cold; /* passes that a game would draw once count too */
    struct tp_counter counter;
    struct tp_inventory inventory;
    TP_ARRAY(struct tp_charge) charges;
};

/* The frame need not be built yet. */
void tp_census_init(struct tp_census *census, const struct tp_frame *frame, struct tp_gpu *gpu,
                    struct tp_cost_sheet *sheet, bool cold);
/* Once the frame has run, fills the sheet, with work for each of its phones. */
void tp_census_write(struct tp_census *census, const struct tp_frame_programs *programs);
void tp_census_finish(struct tp_census *census);
