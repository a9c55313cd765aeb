#include "renderer/gpu/timer.h"

#include <math.h>

#include "common/clock.h"

/* The two clocks drift apart a little, which must not read as a false timing. */
static const double clock_slack = 1.05;
/* A GPU is idle while the first commands and the last fence travel, and briefly between passes. */
static const double latency_ms = 1;
static const double least_share = 0.75;

/* Reading the flag clears it. */
static bool was_disjoint(const struct tp_timer *timer)
{
    return timer->capabilities->disjoint_flag && tp_gl_integer(GL_GPU_DISJOINT_EXT);
}

static double now_ms(const struct tp_timer *timer)
{
    return tp_read_clock_ms(timer->clock == TP_CLOCK_CPU_TIME ? CLOCK_PROCESS_CPUTIME_ID
                                                              : CLOCK_MONOTONIC);
}

void tp_timer_init(struct tp_timer *timer, const struct tp_capabilities *capabilities,
                   enum tp_clock clock)
{
    if (clock == TP_CLOCK_GPU && !capabilities->timer_bits)
        clock = TP_CLOCK_FENCED;
    *timer = (struct tp_timer){capabilities, clock};
    tp_gl.Finish();
    if (timer->clock == TP_CLOCK_GPU)
        was_disjoint(timer);
    timer->frame_start_ms = now_ms(timer);
}

void tp_timer_finish(struct tp_timer *timer)
{
    TP_EACH (span, timer->spans) {
        if (timer->clock == TP_CLOCK_GPU)
            tp_gl.DeleteQueries(1, &span->query);
    }
    free(timer->spans.items);
    *timer = (struct tp_timer){0};
}

void tp_timer_begin(struct tp_timer *timer)
{
    struct tp_span span = {0};
    if (timer->clock == TP_CLOCK_GPU) {
        tp_gl.GenQueries(1, &span.query);
        tp_gl.BeginQuery(GL_TIME_ELAPSED_EXT, span.query);
    }
    TP_PUSH(timer->spans, span);
    timer->span_start_ms = now_ms(timer);
}

void tp_timer_end(struct tp_timer *timer)
{
    if (timer->clock == TP_CLOCK_GPU) {
        tp_gl.EndQuery(GL_TIME_ELAPSED_EXT);
        return;
    }
    tp_gl.Finish();
    timer->spans.items[timer->spans.count - 1].ms = now_ms(timer) - timer->span_start_ms;
}

/* Passes that overlap add up to too much, and queries that miss deferred work to too little. */
static bool adds_up(double total_ms, double frame_ms)
{
    return total_ms > 0 && total_ms >= (frame_ms - latency_ms) * least_share &&
           total_ms <= frame_ms * clock_slack;
}

bool tp_timer_collect(struct tp_timer *timer)
{
    tp_gl.Finish();
    timer->frame_ms = now_ms(timer) - timer->frame_start_ms;
    if (timer->clock != TP_CLOCK_GPU || !timer->spans.count)
        return true;
    double total_ms = 0;
    TP_EACH (span, timer->spans) {
        GLuint64 nanoseconds = 0;
        tp_gl.GetQueryObjectui64v(span->query, GL_QUERY_RESULT_EXT, &nanoseconds);
        span->ms = (double)nanoseconds / 1e6;
        total_ms += span->ms;
    }
    bool may_have_wrapped = timer->frame_ms * 1e6 >= ldexp(1, timer->capabilities->timer_bits);
    return !was_disjoint(timer) && !may_have_wrapped && adds_up(total_ms, timer->frame_ms);
}

const char *tp_clock_name(enum tp_clock clock)
{
    static const char *const names[] = {
        [TP_CLOCK_GPU] = "gpu", [TP_CLOCK_FENCED] = "fenced-cpu", [TP_CLOCK_CPU_TIME] = "cpu-time"};
    return names[clock];
}
