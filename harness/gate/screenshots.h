/* A suite of pictures that an engine made: FOLDER/TIER/NAME.png, or FOLDER/NAME.png. */
#pragma once

#include "harness/gate/suite.h"

/* Stands for the renderer in the metadata of such a picture's golden. */
#define TP_SCREENSHOT_RENDERER "an engine's screenshot"

/* Each picture is a scene with one frame. So is each that has a golden but is not there. Finish the
 * suite whether or not this succeeds. */
bool tp_screenshots_load(struct tp_suite *suite, const struct tp_suite_settings *settings,
                         const char *folder, const char *out, struct tp_error *error);

/* Whether the golden at `path` was approved from a screenshot. Scenes' goldens may lie beside it.
 */
bool tp_golden_is_screenshot(const char *folder, const char *path);
