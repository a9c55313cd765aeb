/* Where slimes, shots and paint meet the world's liquids. */
#pragma once

#include "renderer/effects/paint/dab.h"
#include "renderer/world/query.h"

/* Whether the point lies in a hull or a bucket that stands in the liquid and keeps it out. */
bool tp_is_sheltered(const struct tp_space *space, const struct tp_liquid *liquid, vec3s point);

struct tp_passage {
    vec3s from, to;
    double start, end;
};

/* Finds the first surface that something goes down through, and fills in the place, the time and
 * the speed. */
bool tp_find_plunge(const struct tp_space *space, const struct tp_liquids *liquids,
                    const struct tp_passage *passage, struct tp_plunge *plunge);

/* Seconds after a body was painted for which a liquid that washes can still take any off. */
double tp_wash_seconds(const struct tp_liquid *liquid, const struct tp_body *body);
/* Makes the dab that washes what lies in `box` for this `turn`, of many that last `seconds` each.
 * False if it would do nothing. */
bool tp_wash_dab(const struct tp_liquid *liquid, struct tp_box box, int64_t turn, double seconds,
                 struct tp_dab *dab);
