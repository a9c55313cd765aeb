/* Which frames a change since a baseline can reach. A frame is a pure function of its inputs, so
 * one whose inputs are all as they were needs no render. Every doubt ends in a render. */
#pragma once

#include "harness/gate/baseline.h"

enum tp_reach {
    TP_REACHED,
    TP_MAYBE_REACHED, /* the files can't tell, but the daemon can: see tp_reach_confirm */
    TP_UNREACHED,
};

/* One for each of `frames`, from the files alone but for one request, which learns the driver. The
 * caller frees them. */
enum tp_reach *tp_reach_find(const struct tp_baseline *baseline, const struct tp_frame_list *frames,
                             const struct tp_suite *suite, struct tp_farm *farm);
/* Asks the daemon which files and shaders the frame reads, and says whether one has changed. */
bool tp_reach_confirm(const struct tp_baseline *baseline,
                      const struct tp_screenshot_request *request);
