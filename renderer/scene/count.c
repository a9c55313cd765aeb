#include "renderer/scene/count.h"

const char *const tp_count_names[TP_COUNT_KINDS + 1] = {
    [TP_DRAWS] = "draws",
    [TP_TRIANGLES] = "triangles",
    [TP_VERTICES] = "vertices",
    [TP_FRAGMENTS] = "fragments",
    [TP_SMALL_TRIANGLES] = "small_triangles",
    [TP_PROGRAM_CHANGES] = "program_changes",
    [TP_TEXTURE_CHANGES] = "texture_changes",
    [TP_LOADED_BYTES] = "loaded_bytes",
    [TP_STORED_BYTES] = "stored_bytes",
    [TP_TEXTURE_BYTES] = "texture_bytes",
    [TP_MESH_BYTES] = "mesh_bytes",
    [TP_TARGET_BYTES] = "target_bytes",
};
