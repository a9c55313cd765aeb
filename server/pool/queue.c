#include "server/pool/queue.h"

#include <string.h>
#include <sys/param.h>

enum {
    MOST_TIMES_PASSED = 4
};

void tp_queue_finish(struct tp_queue *queue)
{
    for (int lane = 0; lane < TP_LANE_COUNT; lane++)
        free(queue->lanes[lane].items);
}

size_t tp_queue_length(const struct tp_queue *queue, const void *device, enum tp_lane lane)
{
    size_t length = 0;
    TP_EACH (waiting, queue->lanes[lane])
        length += (*waiting)->device == device;
    return length;
}

struct tp_ticket *tp_queue_add(struct tp_queue *queue, struct tp_ticket *ticket)
{
    struct tp_waiting_line *line = &queue->lanes[ticket->lane];
    ticket->round = line->round + 1;
    TP_EACH (waiting, *line) {
        if ((*waiting)->device == ticket->device && strcmp((*waiting)->client, ticket->client) == 0)
            ticket->round = MAX(ticket->round, (*waiting)->round + 1);
    }
    TP_PUSH(*line, ticket);
    size_t place = line->count - 1;
    for (; place > 0 && line->items[place - 1]->round > ticket->round; place--)
        line->items[place] = line->items[place - 1];
    line->items[place] = ticket;

    if (tp_queue_length(queue, ticket->device, ticket->lane) <= queue->limit)
        return NULL;
    size_t last = line->count - 1;
    while (line->items[last]->device != ticket->device)
        last--;
    struct tp_ticket *dropped = line->items[last];
    tp_queue_remove(queue, dropped);
    return dropped;
}

void tp_queue_remove(struct tp_queue *queue, const struct tp_ticket *ticket)
{
    struct tp_waiting_line *line = &queue->lanes[ticket->lane];
    size_t kept = 0;
    TP_EACH (waiting, *line) {
        if (*waiting != ticket)
            line->items[kept++] = *waiting;
    }
    line->count = kept;
}

static bool may_be_passed(const struct tp_ticket *ticket, const void *device, const void *worker)
{
    return ticket->device == device && !ticket->exclusive && ticket->worker &&
           ticket->worker != worker && ticket->times_passed < MOST_TIMES_PASSED;
}

void tp_queue_favour(struct tp_queue *queue, const void *device, const void *worker)
{
    struct tp_waiting_line *line = &queue->lanes[TP_LANE_BATCH];
    size_t place = 0;
    while (place < line->count && may_be_passed(line->items[place], device, worker))
        place++;
    struct tp_ticket *suited = place < line->count ? line->items[place] : NULL;
    if (!suited || suited->device != device || suited->exclusive)
        return;
    suited->round = line->items[0]->round;
    for (; place > 0; place--) {
        line->items[place] = line->items[place - 1];
        line->items[place]->times_passed++;
    }
    line->items[0] = suited;
}

static struct tp_ticket *next_for(const struct tp_queue *queue, const void *device)
{
    /* Nothing passes an exclusive ticket, and it passes nothing. */
    bool may_run_alone = !queue->running;
    for (unsigned step = 1; step <= TP_LANE_COUNT; step++) {
        TP_EACH (waiting, queue->lanes[(queue->last_lane + step) % TP_LANE_COUNT]) {
            struct tp_ticket *ticket = *waiting;
            if (ticket->exclusive)
                return may_run_alone && ticket->device == device ? ticket : NULL;
            if (ticket->device == device)
                return ticket;
            may_run_alone = false;
        }
    }
    return NULL;
}

struct tp_ticket *tp_queue_take(struct tp_queue *queue, const void *device)
{
    struct tp_ticket *ticket = queue->running_alone ? NULL : next_for(queue, device);
    if (!ticket)
        return NULL;
    tp_queue_remove(queue, ticket);
    struct tp_waiting_line *line = &queue->lanes[ticket->lane];
    line->round = MAX(line->round, ticket->round);
    queue->last_lane = ticket->lane;
    queue->running++;
    queue->running_alone = ticket->exclusive;
    return ticket;
}

void tp_queue_release(struct tp_queue *queue)
{
    queue->running--;
    queue->running_alone = false;
}
