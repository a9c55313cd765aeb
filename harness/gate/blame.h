/* Why a frame differs from its golden: which inputs have changed, and which pass showed it first.
 */
#pragma once

#include "harness/gate/provenance.h"

/* `record` is the render's that `current` came from. Returns
 * {"pass": absent if unknown, "changed": [inputs], "differing": [passes], "text": one line} */
cJSON *tp_blame(const struct tp_provenance *approved, const struct tp_provenance *current,
                const cJSON *record);

/* Whether `approved` no longer describes how its driver makes the frame. */
bool tp_provenance_is_stale(const struct tp_provenance *approved,
                            const struct tp_provenance *current);
