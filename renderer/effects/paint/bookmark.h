/* Earlier states of a registry. Its lists only grow, so a bookmark needs just their lengths. */
#pragma once

#include "renderer/effects/paint/registry.h"

/* Call it between any two things that happen, and before the first. */
void tp_bookmark_if_due(struct tp_registry *registry);
/* Returns the registry to its last bookmark that is no later than `time`. */
void tp_bookmark_go_back(struct tp_registry *registry, double time);
void tp_bookmarks_finish(struct tp_registry *registry);
