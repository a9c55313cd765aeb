/* The writers behind report.h. */
#pragma once

#include "harness/report/report.h"

bool tp_html_report_write(const struct tp_results *results, const char *folder,
                          struct tp_error *error);
void tp_junit_format(const struct tp_results *results, struct tp_buffer *xml);
void tp_markdown_format(const struct tp_results *results, struct tp_buffer *text);
