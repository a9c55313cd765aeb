#include "harness/progress.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/clock.h"

#define ERASE_LINE "\r\033[K"
/* A line that wrapped could not be erased. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

enum {
    BAR_WIDTH = 20
};

static atomic_bool shown;

/* The pace is taken since the count last went down, which is when a new task starts. */
static double seconds_left(size_t done, size_t total)
{
    static size_t first_done;
    static size_t last_done;
    static double start_ms;
    if (start_ms == 0 || done < last_done) {
        start_ms = tp_clock_ms();
        first_done = done;
    }
    last_done = done;
    if (done <= first_done || done >= total)
        return 0;
    return (tp_clock_ms() - start_ms) / 1e3 * (double)(total - done) / (double)(done - first_done);
}

void tp_progress_show(size_t done, size_t total, const char *label)
{
    if (!isatty(STDERR_FILENO))
        return;
    flockfile(stderr);
    struct tp_buffer line = {0};
    if (total) {
        for (size_t i = 0; i < BAR_WIDTH; i++)
            tp_buffer_printf(&line, "%c", (i + 1) * total <= done * BAR_WIDTH ? '#' : '.');
        tp_buffer_printf(&line, " %zu/%zu", done, total);
    } else {
        tp_buffer_printf(&line, "%zu", done);
    }
    double left = seconds_left(done, total);
    if (left >= 1)
        tp_buffer_printf(&line, ", %.0f s left", left);
    fprintf(stderr, ERASE_LINE WRAP_OFF "%s  %s" WRAP_ON, line.data, label);
    shown = true;
    tp_buffer_finish(&line);
    funlockfile(stderr);
}

void tp_progress_clear(void)
{
    if (atomic_exchange(&shown, false))
        fputs(ERASE_LINE, stderr);
}
