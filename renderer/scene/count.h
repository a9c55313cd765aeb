/* What can be counted of a frame, and so be given a budget. */
#pragma once

enum tp_count {
    TP_DRAWS,
    TP_TRIANGLES,
    TP_VERTICES,
    TP_FRAGMENTS,
    TP_SMALL_TRIANGLES,
    TP_OBJECT_COUNTS, /* the rest are not an object's or a material's */
    TP_PROGRAM_CHANGES = TP_OBJECT_COUNTS,
    TP_TEXTURE_CHANGES,
    TP_LOADED_BYTES,
    TP_STORED_BYTES,
    TP_PASS_COUNTS, /* the rest are only the frame's */
    TP_TEXTURE_BYTES = TP_PASS_COUNTS,
    TP_MESH_BYTES,
    TP_TARGET_BYTES,
    TP_COUNT_KINDS,
};

/* Ends with NULL. */
extern const char *const tp_count_names[TP_COUNT_KINDS + 1];
