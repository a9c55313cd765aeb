#include "server/worker/heap.h"

#include <malloc.h>

#include "common/memory.h"

enum {
    LARGEST_HEAP_BLOCK = 32 << 20, /* the most that glibc allows */
    SPARE_BYTES = 64 << 20,
    RESERVE_BLOCK = 18 << 20,
    PAGE = 4096,
};

void tp_heap_keep_freed(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, SPARE_BYTES);
}

static void *touch_pages(void *context)
{
    const struct tp_heap_reserve *reserve = context;
    for (size_t i = 0; i < TP_COUNT(reserve->blocks); i++) {
        for (size_t at = 0; at < RESERVE_BLOCK; at += PAGE)
            reserve->blocks[i][at] = 0;
    }
    return NULL;
}

/* The blocks are this thread's, since each thread allocates from a heap of its own. */
void tp_heap_reserve_start(struct tp_heap_reserve *reserve)
{
    for (size_t i = 0; i < TP_COUNT(reserve->blocks); i++)
        reserve->blocks[i] = tp_resize(NULL, RESERVE_BLOCK, 1);
    reserve->started = pthread_create(&reserve->thread, NULL, touch_pages, reserve) == 0;
}

void tp_heap_reserve_finish(struct tp_heap_reserve *reserve)
{
    if (reserve->started)
        pthread_join(reserve->thread, NULL);
    for (size_t i = 0; i < TP_COUNT(reserve->blocks); i++)
        free(reserve->blocks[i]);
}
