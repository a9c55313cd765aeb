/* Which of a tolerance's limits are in force. */
#pragma once

#include "common/gate/tolerance.h"

struct tp_tolerance tp_tolerance_default(void);
/* The loose limits are those for another driver, and are never the stricter. */
struct tp_limits tp_tolerance_limits(const struct tp_tolerance *tolerance, bool loose);
