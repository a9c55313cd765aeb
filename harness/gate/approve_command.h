/* The `tidepool approve` line that the reports and the terminal offer. */
#pragma once

#include "harness/gate/results.h"

enum tp_command_reach {
    TP_FOR_THIS_MACHINE,
    TP_FOR_ANY_CHECKOUT, /* with no absolute path */
};

/* It approves this run and no other. `action` is such as "--all", or NULL to leave it for the end.
 * The caller frees it. */
char *tp_approve_command_line(const struct tp_results *results, enum tp_command_reach reach,
                              const char *action);
