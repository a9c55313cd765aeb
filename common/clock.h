/* Monotonic time, for timings and deadlines. Nothing that decides a pixel reads it. */
#pragma once

#include <time.h>

static inline double tp_read_clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double tp_clock_ms(void)
{
    return tp_read_clock_ms(CLOCK_MONOTONIC);
}
