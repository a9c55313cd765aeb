/* Point and spot lights in their places. */
#pragma once

#include "renderer/scene/light.h"

struct tp_lamp {
    struct tp_light light; /* in the world's space, with a direction of length 1 */
    const char *owner;     /* the JSON Pointer of its object, or "" */
    bool moves;
};

struct tp_lamps {
    struct tp_lamp *items;
    size_t count, room;
};

/* Adds those that give any light. Scale moves them, and leaves their range as it is. */
bool tp_lamps_add(struct tp_lamps *lamps, const struct tp_lights *lights, const mat4s *matrix,
                  const char *owner, bool moves, struct tp_error *error);
/* How brightly it may light anything in the box; 0 if it does not reach it. */
float tp_lamp_strength(const struct tp_lamp *lamp, const struct tp_box *box);
