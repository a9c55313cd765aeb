/* A scene's own GLSL, from its text or its file. */
#pragma once

#include "renderer/gpu/source.h"

struct tp_code_spec {
    const char *source; /* one of these two */
    const char *path;
    const char *name; /* what errors call `source` */
    const char *pointer;
};

/* The arena owns the result. */
const struct tp_code *tp_code_load(struct tp_arena *arena, struct tp_loader *loader,
                                   const struct tp_code_spec *spec, struct tp_error *error);
