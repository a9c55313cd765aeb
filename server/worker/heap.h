/* The kernel clears each page that it gives out, which is a sixth of a software device's first
 * frame, and a tenth of a large scene's later ones. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Keeps what one frame frees for the next. */
void tp_heap_keep_freed(void);

/* Pages that another core faults in while a driver starts. They are enough for the targets of a
 * frame of the default size and tier. */
struct tp_heap_reserve {
    char *blocks[3];
    pthread_t thread;
    bool started;
};

void tp_heap_reserve_start(struct tp_heap_reserve *reserve);
/* Hands the pages to malloc. The reserve may be zero. */
void tp_heap_reserve_finish(struct tp_heap_reserve *reserve);
