/* What people and CI systems read after a check. Everything comes from the results, so a report's
 * numbers are the gate's own. */
#pragma once

#include "common/error.h"

/* Writes report.html, junit.xml and summary.md into `folder`, which must already hold the images
 * that `results` names. */
bool tp_reports_write(const cJSON *results, const char *folder, struct tp_error *error);
