#include "common/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

enum {
    MAX_THREADS = 32
};

struct loop {
    void (*work)(void *context, int index);
    void *context;
    int count;
    atomic_int next;
};

static void *take_work(void *argument)
{
    struct loop *loop = argument;
    for (int index = loop->next++; index < loop->count; index = loop->next++)
        loop->work(loop->context, index);
    return NULL;
}

int tp_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void tp_parallel_for(int count, int threads, void (*work)(void *context, int index), void *context)
{
    struct loop loop = {.work = work, .context = context, .count = count};
    int wanted = threads ? threads : tp_core_count();
    wanted = MIN(wanted, MIN(count, MAX_THREADS));

    /* The share of a thread that can't start falls to the others. */
    pthread_t helpers[MAX_THREADS];
    int started = 0;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, take_work, &loop) == 0)
        started++;
    take_work(&loop);
    for (int i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
}
