/* A scene's material, laid over a shape or over the parts of a model. */
#pragma once

#include "renderer/world/world.h"

/* White, opaque and untextured. */
struct tp_surface tp_surface_plain(void);
/* Changes the surfaces of `body`, which start as its model's own or plain. */
bool tp_surface_apply_material(struct tp_body *body, struct tp_loader *loader,
                               struct tp_error *error);
