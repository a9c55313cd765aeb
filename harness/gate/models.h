/* The models that a suite.json names by glob. Each is checked as the object `subject` of a scene.
 */
#pragma once

#include "harness/gate/suite.h"

bool tp_suite_add_models(struct tp_suite *suite, const struct tp_farm *farm,
                         struct tp_clip_finder *clips, struct tp_error *error);
