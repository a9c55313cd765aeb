/* A driver that draws the same pixels is the same driver, whatever its name. A failing frame can't
 * show that, but the rest of its run can. */
#pragma once

#include "harness/gate/results.h"

/* Finds each driver that drew some of another's goldens exactly, and none otherwise from the same
 * inputs. Its failures are explained as on the goldens' own driver. No verdict changes. */
void tp_recognize_renamed_drivers(struct tp_results *results);
