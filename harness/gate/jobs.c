#include "harness/gate/jobs.h"

#include "harness/command.h"
#include "harness/progress.h"

struct frame_queue {
    const struct tp_judge *judge;
    const struct tp_frame_list *frames;
    pthread_mutex_t lock; /* guards the rest */
    size_t taken;
    size_t done;
    struct tp_results *results;
    bool farm_is_lost;
    struct tp_error loss;
};

/* Whether every later request would fail in the same way. */
static bool is_general(const struct tp_error *error)
{
    return error->fault == TP_FAULT_UNAVAILABLE || error->fault == TP_FAULT_UNAUTHORIZED ||
           error->fault == TP_FAULT_FORBIDDEN || error->fault == TP_FAULT_NOT_FOUND;
}

/* Called with the lock held, which it lets go of while it works. */
static bool judge_frame(struct frame_queue *queue, struct tp_client *client,
                        const struct tp_suite_frame *frame, struct tp_frame_result *result,
                        struct tp_error *error)
{
    if (frame->scene->problem)
        return TP_REJECT(error, "%s", frame->scene->problem);
    if (queue->farm_is_lost) {
        *error = queue->loss;
        return false;
    }

    pthread_mutex_unlock(&queue->lock);
    bool judged = tp_judge_frame(queue->judge, client, frame, result, error);
    pthread_mutex_lock(&queue->lock);
    if (judged)
        return true;
    if (is_general(error)) {
        queue->farm_is_lost = true;
        queue->loss = *error;
    } else if (error->fault != TP_FAULT_NO_DEVICE && tp_exit_for(error) == TP_EXIT_FARM) {
        tp_error_prefix(error, "%s", frame->id);
    }
    return false;
}

static void *work(void *context)
{
    struct frame_queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    struct tp_client *client = tp_client_create(queue->judge->farm);
    while (queue->taken < queue->frames->count) {
        const struct tp_suite_frame *frame = queue->frames->items[queue->taken++];
        tp_progress_show(queue->done, queue->frames->count, frame->id);
        struct tp_frame_result result = tp_judge_start(frame);
        struct tp_error error;
        if (!judge_frame(queue, client, frame, &result, &error))
            tp_frame_result_fail(&result, &error);
        TP_PUSH(queue->results->frames, result);
        queue->done++;
    }
    pthread_mutex_unlock(&queue->lock);
    tp_client_destroy(client);
    return NULL;
}

void tp_jobs_run(const struct tp_judge *judge, const struct tp_frame_list *frames, int jobs,
                 struct tp_results *results)
{
    struct frame_queue queue = {judge, frames, PTHREAD_MUTEX_INITIALIZER, .results = results};
    TP_ARRAY(pthread_t) threads = {0};
    pthread_t thread;
    for (int i = 1; i < jobs && pthread_create(&thread, NULL, work, &queue) == 0; i++)
        TP_PUSH(threads, thread);
    work(&queue);
    TP_EACH (started, threads)
        pthread_join(*started, NULL);
    free(threads.items);
}
