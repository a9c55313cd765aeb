/* What `tidepool check` does with a scene. The renderer only validates it. */
#pragma once

#include "common/gate/tolerance.h"

struct tp_check {
    struct tp_numbers times;
    struct tp_names tiers;
    struct tp_names cameras;
    const char *variants; /* JSON, or NULL */
    int width;            /* 0 for the scene's own */
    bool skip;
    struct tp_tolerance tolerance;
};

extern const struct tp_table tp_check_table;
