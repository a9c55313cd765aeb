/* What people and CI systems read after a check. Everything comes from the results, so a report's
 * numbers are the gate's own. */
#pragma once

#include "harness/gate/results.h"

#define TP_HTML_REPORT "report.html"
/* Added to an image's name, for the copy that the page can read pixels from. */
#define TP_IMAGE_SCRIPT_SUFFIX ".js"
#define TP_JUNIT_REPORT "junit.xml"
#define TP_MARKDOWN_REPORT "summary.md"

/* Writes all three into `folder`, which must already hold the images that `results` names. */
bool tp_reports_write(const struct tp_results *results, const char *folder, struct tp_error *error);
