/* What each fuzz_*.c defines for libFuzzer. `make fuzz` builds and runs them. */
#pragma once

#include <stdint.h>

#include "common/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A refusal must say why, and must never be put down to tidepool itself. */
static inline void tp_require_clear(const struct tp_error *error)
{
    if (!error->detail[0] || error->fault == TP_FAULT_INTERNAL)
        abort();
}
