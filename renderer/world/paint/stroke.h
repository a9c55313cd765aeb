/* Turns the scene's strokes into dabs. */
#pragma once

#include "renderer/scene/scene.h"
#include "renderer/world/paint/dab.h"

/* Fills an empty list, in order of time and then of the scene. Free its items whatever the result.
 */
bool tp_strokes_to_dabs(const struct tp_scene *scene, struct tp_dabs *dabs, struct tp_error *error);
/* Adds all that those dabs depend on. */
void tp_strokes_hash(const struct tp_scene *scene, struct tp_hasher *hasher);
