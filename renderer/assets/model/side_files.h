/* Finds the files that a model names, in any of the spellings that exporters use. */
#pragma once

#include "renderer/assets/loader.h"

struct tp_side_file {
    /* Given by the caller. */
    const char *model; /* its path */
    const char *name;
    const char *named_by; /* the side file that names this one, or NULL */
    bool optional; /* a texture or an MTL, which is sought in more places and may be absent */

    /* Filled by the search. The caller frees the path, which is NULL if the file is absent. */
    char *path;
    struct tp_digest digest;
};

/* Fails with TP_FAULT_MISSING_FILES at the first place that the request says nothing about. */
bool tp_side_file_find(struct tp_loader *loader, struct tp_side_file *file, struct tp_error *error);
