/* Which parts of a water's surface need which parts of its shader, in one view. A software
 * rasteriser runs both sides of a branch, and so do old phones: only another draw spares them. */
#pragma once

#include "renderer/effects/water/basin.h"
#include "renderer/effects/water/grid.h"
#include "renderer/pipeline/viewport.h"

/* Each has all that the one before it has. */
enum tp_zone {
    TP_ZONE_OPEN,     /* nothing is near, beneath or overhead */
    TP_ZONE_SHALLOWS, /* with the floor, the view through the surface, and shadows */
    TP_ZONE_SHORE,    /* with the fields and the wake */
    TP_ZONE_COUNT,
    TP_ZONE_HIDDEN = TP_ZONE_COUNT, /* inside a solid */
};

enum tp_sheet_map {
    TP_MAP_STILL,
    TP_MAP_MOVING,
    TP_MAP_WAKE,
    TP_MAP_FLOOR,
    TP_MAP_COUNT,
};

struct tp_zones {
    struct tp_grid grid;
    uint8_t *cells; /* the tp_zone of each */
    float *rises;   /* at each crossing */
};

const struct tp_atlas *tp_atlas_of(const struct tp_basin *basin, enum tp_sheet_map map);

/* With no viewport, all of it is shore. */
void tp_zones_init(struct tp_zones *zones, const struct tp_basin *basin,
                   const struct tp_viewport *viewport);
void tp_zones_finish(struct tp_zones *zones);
