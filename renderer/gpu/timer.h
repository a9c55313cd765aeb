/* Times the passes of one frame: by the GPU's own queries where they can be believed, and otherwise
 * by the CPU's clock between fences. */
#pragma once

#include "renderer/gpu/gpu.h"

enum tp_clock {
    TP_CLOCK_GPU,
    TP_CLOCK_FENCED,
    /* Of all the process's threads, between fences. It times a software device under other load. */
    TP_CLOCK_CPU_TIME,
};

struct tp_span {
    GLuint query;
    double ms;
};

struct tp_timer {
    const struct tp_capabilities *capabilities;
    enum tp_clock clock;
    TP_ARRAY(struct tp_span) spans;
    double frame_start_ms;
    double span_start_ms;
    double frame_ms;
};

/* Where there are no queries to believe, the fenced clock stands in for the GPU's. */
void tp_timer_init(struct tp_timer *timer, const struct tp_capabilities *capabilities,
                   enum tp_clock clock);
void tp_timer_finish(struct tp_timer *timer);

/* Spans may not nest. */
void tp_timer_begin(struct tp_timer *timer);
void tp_timer_end(struct tp_timer *timer);
/* Waits for the frame, and fills in the times. False if they can't be believed. */
bool tp_timer_collect(struct tp_timer *timer);

const char *tp_clock_name(enum tp_clock clock);
