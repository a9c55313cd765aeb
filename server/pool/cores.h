/* Gives each of llvmpipe's threads a core of its own. A pass wakes them all at once, and the kernel
 * often leaves two on one core for the few milliseconds that it lasts. That is only for a worker
 * that has the machine to itself: beside another, each pass would wait for the busier core. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Or frees them again. Does nothing unless the worker has one for each core that it may use. */
void tp_spread_rasterizer(pid_t worker, bool spread);
