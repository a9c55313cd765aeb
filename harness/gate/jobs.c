#include "harness/gate/jobs.h"

#include "harness/command.h"
#include "harness/progress.h"

struct crew {
    const struct tp_judge *judge;
    const struct tp_frame_list *frames;
    pthread_mutex_t lock; /* guards the rest */
    size_t taken;
    size_t done;
    cJSON *entries;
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
static cJSON *settle(struct crew *crew, struct tp_client *client,
                     const struct tp_suite_frame *frame)
{
    struct tp_error error;
    if (frame->scene->problem) {
        tp_error_set(&error, TP_FAULT_INPUT, "%s", frame->scene->problem);
        return tp_judge_error_entry(frame, &error);
    }
    if (crew->farm_is_lost)
        return tp_judge_error_entry(frame, &crew->loss);

    pthread_mutex_unlock(&crew->lock);
    cJSON *entry = tp_judge_frame(crew->judge, client, frame, &error);
    pthread_mutex_lock(&crew->lock);
    if (entry)
        return entry;
    if (is_general(&error)) {
        crew->farm_is_lost = true;
        crew->loss = error;
    } else if (error.fault != TP_FAULT_NO_DEVICE && tp_exit_for(&error) == TP_EXIT_FARM) {
        tp_error_prefix(&error, "%s", frame->id);
    }
    return tp_judge_error_entry(frame, &error);
}

static void *work(void *context)
{
    struct crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    struct tp_client *client = tp_client_create(crew->judge->farm);
    while (crew->taken < crew->frames->count) {
        const struct tp_suite_frame *frame = crew->frames->items[crew->taken++];
        tp_progress_show(crew->done, crew->frames->count, frame->id);
        cJSON_AddItemToArray(crew->entries, settle(crew, client, frame));
        crew->done++;
    }
    pthread_mutex_unlock(&crew->lock);
    tp_client_destroy(client);
    return NULL;
}

void tp_jobs_run(const struct tp_judge *judge, const struct tp_frame_list *frames, int jobs,
                 cJSON *entries)
{
    struct crew crew = {judge, frames, PTHREAD_MUTEX_INITIALIZER, .entries = entries};
    TP_ARRAY(pthread_t) helpers = {0};
    pthread_t thread;
    for (int i = 1; i < jobs && pthread_create(&thread, NULL, work, &crew) == 0; i++)
        TP_PUSH(helpers, thread);
    work(&crew);
    TP_EACH (helper, helpers)
        pthread_join(*helper, NULL);
    free(helpers.items);
}
