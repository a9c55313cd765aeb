/* Files that the build puts into a program (see tools/embed). */
#pragma once

#include <stddef.h>

/* A table ends with a row that has no name. `text` ends in an uncounted NUL. */
struct tp_embedded_file {
    const char *name;
    const char *text;
    size_t size;
};
