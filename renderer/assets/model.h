/* glTF, GLB, OBJ and FBX files, in their rest pose. */
#pragma once

#include "renderer/assets/surface.h"

enum {
    TP_MAX_MODEL_TRIANGLES = 5000000,
    TP_MAX_MODEL_VERTICES = 3 * TP_MAX_MODEL_TRIANGLES,
    TP_MAX_MODEL_DEPTH = 200, /* of its tree of nodes */
    TP_MAX_MODEL_FILES = 1000,
};

/* It has a part for each material, and owns their meshes and pictures. */
struct tp_model {
    struct tp_digest key;
    TP_ARRAY(struct tp_part) parts;
    struct tp_box bounds;
    TP_ARRAY(struct tp_picture *) pictures;
    struct tp_arena names;     /* of its materials */
    struct tp_strings ignored; /* what the file has and tidepool does not draw */
};

/* The model belongs to the loader's cache. What it ignores goes into the loader's warnings. Unless
 * it is `textured`, its pictures are neither read nor asked for. */
const struct tp_model *tp_model_load(struct tp_loader *loader, const char *path, bool textured,
                                     struct tp_error *error);
