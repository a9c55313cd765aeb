/* Goldens that no scene calls for. */
#pragma once

#include "harness/gate/results.h"
#include "harness/gate/suite.h"

/* Whether a frame's scene is there, with no say for now on which frames it needs. */
bool tp_suite_sets_aside(const struct tp_suite *suite, const char *id);
/* Whether a frame calls for a golden, or might: its scene is skipped or broken, or lies in another
 * suite that may share the folder, or it is a screenshot's. */
bool tp_golden_may_be_used(const struct tp_suite *suite, const char *path);
/* Adds the orphans of the suite's golden folder, whatever part of the suite is being checked. There
 * are none on a tier that the suite does not know. */
bool tp_orphans_find(const struct tp_suite *suite, struct tp_results *results,
                     struct tp_error *error);
/* The digest of an orphan's file, as a run records it. */
bool tp_orphan_digest(const char *folder, const char *path, struct tp_digest_text *digest,
                      struct tp_error *error);
