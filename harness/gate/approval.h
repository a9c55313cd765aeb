/* Changes a golden folder as a stored run suggests: all that is asked, or nothing. It refuses
 * wherever a golden is no longer as the run saw it, unless it already is as the run would leave it,
 * so an approval that was cut short can be run again. */
#pragma once

#include "harness/gate/results.h"

struct tp_approval_request {
    const char *golden;
    const char *out; /* the run's folder */
    const struct tp_strings *names;
    struct tp_strings causes;
    bool all;
    bool for_device;
    bool refresh;
    bool refresh_all;
    bool prune;
    bool dry_run;
};

/* Prints what it has changed. */
bool tp_approve(const struct tp_approval_request *request, const struct tp_results *results,
                struct tp_error *error);
