/* The moments at which a paint map is worth a checkpoint, so that a move back starts near. */
#pragma once

#include "renderer/effects/paint/registry.h"
#include "renderer/graph/graph.h"

/* Those on the way to `time`, which the registry has reached. */
struct tp_milestones tp_canvas_milestones(const struct tp_registry *registry,
                                          const struct tp_canvas *canvas, double time);
