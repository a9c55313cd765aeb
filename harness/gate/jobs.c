#include "harness/gate/jobs.h"

#include <sys/param.h>

#include "harness/command.h"
#include "harness/progress.h"

enum {
    /* A fleet sends a new connection to the machine with the fewest, so these find the next one. */
    SPARE_JOBS = 2,
    FIRST_JOBS = 4,
    MOST_JOBS = 256,
};

/* The frames that one job has yet to take, as indexes. */
struct share {
    size_t next;
    size_t end;
};

struct frame_queue {
    const struct tp_judge *judge;
    const struct tp_frame_list *frames;
    const enum tp_reach *reaches;
    bool grows;
    pthread_mutex_t lock; /* guards the rest */
    size_t taken;
    size_t done;
    struct tp_results *results;
    bool farm_is_lost;
    struct tp_error loss;
    struct share shares[MOST_JOBS];
    int begun;
    pthread_t threads[MOST_JOBS];
    int thread_count; /* besides the caller's */
    struct tp_strings machines;
    int needed_jobs; /* for those machines */
};

/* Whether every later request would fail in the same way. */
static bool is_general(const struct tp_error *error)
{
    return error->fault == TP_FAULT_UNAVAILABLE || error->fault == TP_FAULT_UNAUTHORIZED ||
           error->fault == TP_FAULT_FORBIDDEN || error->fault == TP_FAULT_NOT_FOUND;
}

/* Called with the lock held, which it lets go of while it works. */
static bool judge_frame(struct frame_queue *queue, struct tp_screenshot_request request,
                        size_t index, struct tp_frame_result *result, struct tp_error *error)
{
    const struct tp_suite_frame *frame = request.frame = queue->frames->items[index];
    enum tp_reach reach = queue->reaches ? queue->reaches[index] : TP_REACHED;
    if (frame->scene->problem)
        return TP_REJECT(error, "%s", frame->scene->problem);
    if (reach == TP_UNREACHED) {
        tp_judge_skip(result);
        return true;
    }
    if (queue->farm_is_lost) {
        *error = queue->loss;
        return false;
    }

    pthread_mutex_unlock(&queue->lock);
    bool judged = true;
    if (reach == TP_REACHED || tp_reach_confirm(queue->judge->baseline, &request))
        judged = tp_judge_frame(queue->judge, &request, result, error);
    else
        tp_judge_skip(result);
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

/* The next scene's frames, or else the later half of the largest share. False if there are none. */
static bool refill(struct frame_queue *queue, struct share *share)
{
    const struct tp_suite_frame **frames = queue->frames->items;
    if (queue->taken < queue->frames->count) {
        share->next = queue->taken;
        while (queue->taken < queue->frames->count &&
               frames[queue->taken]->scene == frames[share->next]->scene)
            queue->taken++;
        share->end = queue->taken;
        return true;
    }
    struct share *largest = share;
    for (struct share *other = queue->shares; other < queue->shares + queue->begun; other++) {
        if (other->end - other->next > largest->end - largest->next)
            largest = other;
    }
    *share = (struct share){(largest->next + largest->end) / 2, largest->end};
    largest->end = share->next;
    return share->next < share->end;
}

static void *work(void *context);

static void add_jobs(struct frame_queue *queue, int total)
{
    while (queue->thread_count + 1 < MIN(total, MOST_JOBS) &&
           pthread_create(&queue->threads[queue->thread_count], NULL, work, queue) == 0)
        queue->thread_count++;
}

/* Each worker needs a frame to draw, and another that waits while the first is judged. */
static void note_machine(struct frame_queue *queue, const struct tp_frame_result *result)
{
    size_t known = queue->machines.count;
    if (queue->grows && result->machine)
        tp_strings_add(&queue->machines, "%s", result->machine);
    if (queue->machines.count == known)
        return;
    queue->needed_jobs += 2 * MIN(MAX(result->workers, 1), MOST_JOBS);
    add_jobs(queue, queue->needed_jobs + (queue->judge->farm->server ? SPARE_JOBS : 0));
}

static void *work(void *context)
{
    struct frame_queue *queue = context;
    pthread_mutex_lock(&queue->lock);
    struct tp_screenshot_request request = {tp_client_create(queue->judge->farm),
                                            .device = queue->judge->farm->options->device};
    struct share *share = &queue->shares[queue->begun++];
    while (share->next < share->end || refill(queue, share)) {
        size_t index = share->next++;
        const struct tp_suite_frame *frame = queue->frames->items[index];
        tp_progress_show(queue->done, queue->frames->count, frame->id);
        struct tp_frame_result result = tp_judge_start(frame);
        struct tp_error error;
        if (!judge_frame(queue, request, index, &result, &error))
            tp_frame_result_fail(&result, &error);
        /* What has changed one frame has most likely changed the next. */
        request.digests = result.needs_digests;
        TP_PUSH(queue->results->frames, result);
        queue->done++;
        note_machine(queue, &result);
    }
    pthread_mutex_unlock(&queue->lock);
    tp_client_destroy(request.client);
    return NULL;
}

void tp_jobs_run(const struct tp_judge *judge, const struct tp_frame_list *frames,
                 const enum tp_reach *reaches, int jobs, struct tp_results *results)
{
    struct frame_queue queue = {
        judge, frames, reaches, !jobs, PTHREAD_MUTEX_INITIALIZER, .results = results};
    pthread_mutex_lock(&queue.lock);
    add_jobs(&queue, jobs ? jobs : FIRST_JOBS);
    pthread_mutex_unlock(&queue.lock);
    work(&queue);
    /* A job that is still at work may start others. */
    for (int joined = 0;; joined++) {
        pthread_mutex_lock(&queue.lock);
        bool remains = joined < queue.thread_count;
        pthread_mutex_unlock(&queue.lock);
        if (!remains)
            break;
        pthread_join(queue.threads[joined], NULL);
    }
    tp_strings_finish(&queue.machines);
}
