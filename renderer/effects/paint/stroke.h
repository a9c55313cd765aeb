/* Turns the strokes of the scene and of its objects into dabs. */
#pragma once

#include "common/cache.h"
#include "renderer/effects/paint/dab.h"
#include "renderer/scene/scene.h"

/* Of all that the dabs depend on. */
struct tp_digest tp_strokes_key(const struct tp_paint_scene *scene);
/* In order of time, and then of the scene. They belong to the cache, under that key. */
const struct tp_dabs *tp_stroke_dabs(const struct tp_paint_scene *scene,
                                     const struct tp_world *world, struct tp_cache *cache,
                                     const struct tp_digest *key, struct tp_error *error);
