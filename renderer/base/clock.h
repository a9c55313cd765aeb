/* Monotonic time, for timings and deadlines. Nothing that decides a pixel reads it. */
#pragma once

#include <time.h>

static inline double tp_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
