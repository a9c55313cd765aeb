/* What `tidepool check` does with a scene. The renderer only validates it. */
#pragma once

#include "renderer/scene/field.h"

struct tp_check {
    struct tp_numbers times;
    struct tp_names tiers;
};

extern const struct tp_table tp_check_table;
