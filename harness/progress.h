/* One line of progress on stderr, drawn only where that is a terminal. Any thread may call. */
#pragma once

#include <stddef.h>

/* Shows a bar, the counts, an estimate of the time left and `label`. A `total` of 0 is unknown. */
void tp_progress_show(size_t done, size_t total, const char *label);
/* Erases the line. Call it before printing anything else, and at the end. */
void tp_progress_clear(void);
