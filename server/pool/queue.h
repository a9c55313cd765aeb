/* Decides whose turn it is on devices that share a processor: one GPU, or all the software
 * devices. It has no threads and no clock; the pool calls it under its lock.
 *
 * Clients take turns, however many requests each has waiting. Interactive requests alternate with
 * all the rest. An exclusive request runs alone, and nothing behind it starts before it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/memory.h"

enum tp_lane {
    TP_LANE_BATCH,
    TP_LANE_INTERACTIVE,
    TP_LANE_COUNT,
};

struct tp_ticket {
    const void *device;
    const char *client;
    enum tp_lane lane;
    bool exclusive;
    void *worker;     /* that has its files loaded, or NULL */
    int times_passed; /* set by the queue */
    uint64_t round;   /* set by the queue; a client has one request in each round */
};

struct tp_waiting_line {
    struct tp_ticket **items; /* by round, then by arrival */
    size_t count, room;
    uint64_t round; /* the latest that has started */
};

/* Set `limit`, and zero the rest. */
struct tp_queue {
    size_t limit; /* on the tickets that wait for one device in one lane */
    struct tp_waiting_line lanes[TP_LANE_COUNT];
    enum tp_lane last_lane;
    size_t running;
    bool running_alone;
};

void tp_queue_finish(struct tp_queue *queue);

/* Past the limit, drops and returns the ticket whose turn would have come last. That is the new
 * one, unless another client holds more than its share. */
struct tp_ticket *tp_queue_add(struct tp_queue *queue, struct tp_ticket *ticket);
void tp_queue_remove(struct tp_queue *queue, const struct tp_ticket *ticket);
/* Lets a ticket that suits `worker` pass those that another worker is warm for. None is passed more
 * than a few times. */
void tp_queue_favour(struct tp_queue *queue, const void *device, const void *worker);
/* The ticket that a free worker of `device` should start now, or NULL. */
struct tp_ticket *tp_queue_take(struct tp_queue *queue, const void *device);
/* Says that the work of a ticket that was taken has ended. */
void tp_queue_release(struct tp_queue *queue);
size_t tp_queue_length(const struct tp_queue *queue, const void *device, enum tp_lane lane);
