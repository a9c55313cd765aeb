/* What drew a frame, as it names itself. */
#pragma once

#include <stdbool.h>

#include "common/memory.h"

/* Zero is unknown. */
struct tp_driver {
    const char *device;
    const char *renderer;
    const char *version;
    const char *arithmetic; /* NULL but for a software device */
};

/* Whether both are known, and named alike. Drivers with other names may still draw alike. */
bool tp_driver_equal(const struct tp_driver *a, const struct tp_driver *b);
struct tp_driver tp_driver_copy(const struct tp_driver *driver, struct tp_arena *arena);
/* "RENDERER, VERSION", and the arithmetic if it is known. The caller frees it. */
char *tp_driver_name(const struct tp_driver *driver);
