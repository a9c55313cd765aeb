/* One body of water at one moment: what crosses it and lies under it, and the maps that will hold
 * those. The passes draw what is planned here. */
#pragma once

#include "renderer/effects/water/atlas.h"
#include "renderer/effects/water/textures.h"
#include "renderer/effects/water/trail.h"
#include "renderer/effects/water/waterlines.h"

enum {
    TP_FLOOD_TEXELS = 127 /* the farthest that a traced waterline is felt */
};

/* The waterlines of the still bodies, or of the moving ones, and the distance to them. */
struct tp_shore {
    const struct tp_waterlines *lines;
    bool moves;
    struct tp_atlas atlas;
    vec2s range; /* the least and the greatest distance stored; negative is inside a solid */
};

struct tp_basin {
    const struct tp_water *water; /* with its defaults fitted to its size */
    const struct tp_liquid *liquid;
    struct tp_rect area;
    struct tp_swell swell;
    struct tp_cut cut;
    const struct tp_waterlines *calm; /* of the still bodies */
    struct tp_water_textures textures;
    struct tp_shore still;
    struct tp_shore moving;
    struct tp_waterlines own_lines[2]; /* the still ones among waves, and the moving ones */
    struct tp_trail trail;
    struct tp_atlas wake;
    float wake_width; /* of one of its arms, in metres */
    struct tp_atlas floor;
    float floor_range; /* the greatest depth stored */
};

struct tp_basin_spec {
    struct tp_frame *frame;
    const struct tp_traceables *traceables;
    const struct tp_water *water;
    const struct tp_liquid *liquid;
    int map_size;
    bool all_maps; /* even those that the water's settings don't use */
};

/* Finish the basin whatever the result. */
bool tp_basin_init(struct tp_basin *basin, const struct tp_basin_spec *spec,
                   struct tp_error *error);
void tp_basin_finish(struct tp_basin *basin);

/* Whether the water's look depends on the distance to waterlines. */
bool tp_water_uses_field(const struct tp_water *water);
bool tp_water_uses_blur(const struct tp_water *water);
/* Whether a body belongs in the map of the floor. */
bool tp_basin_has_on_floor(const struct tp_basin *basin, const struct tp_body *body);
