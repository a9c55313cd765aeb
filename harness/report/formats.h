/* The writers behind report.h, and what they share. */
#pragma once

#include "common/buffer.h"
#include "common/json.h"

bool tp_html_report_write(const cJSON *results, const char *folder, struct tp_error *error);
void tp_junit_format(const cJSON *results, struct tp_buffer *xml);
void tp_markdown_format(const cJSON *results, struct tp_buffer *text);

bool tp_frame_has_status(const cJSON *frame, const char *status);
/* Whether the frame's golden is known to come from another driver. */
bool tp_frame_crosses_drivers(const cJSON *frame);
/* "RENDERER, VERSION", and the arithmetic if it is known. The caller frees it. */
char *tp_driver_name(const cJSON *device);
