/* Whose turn it is: fairness, the interactive lane, exclusive requests and the limit. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "common/buffer.h"
#include "common/math.h"
#include "server/pool/queue.h"

static const char first_device[] = "first";
static const char second_device[] = "second";

#define BATCH(name) ((struct tp_ticket){first_device, name, TP_LANE_BATCH})
#define INTERACTIVE(name) ((struct tp_ticket){first_device, name, TP_LANE_INTERACTIVE})

static void add_all(struct tp_queue *queue, struct tp_ticket *tickets, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_null(tp_queue_add(queue, &tickets[i]));
}

/* Serves the queue with one worker, and ends it. */
static void assert_order(struct tp_queue *queue, const char *expected)
{
    struct tp_buffer order = {0};
    for (const struct tp_ticket *ticket = NULL; (ticket = tp_queue_take(queue, first_device));) {
        tp_buffer_printf(&order, "%s", ticket->client);
        tp_queue_release(queue);
    }
    assert_string_equal(tp_buffer_text(&order), expected);
    tp_buffer_finish(&order);
    tp_queue_finish(queue);
}

static void clients_take_turns(void **state)
{
    struct tp_queue queue = {.limit = 8};
    struct tp_ticket tickets[] = {BATCH("a"), BATCH("a"), BATCH("a"), BATCH("a"),
                                  BATCH("b"), BATCH("b"), BATCH("c")};
    add_all(&queue, tickets, TP_COUNT(tickets));
    assert_order(&queue, "abcabaa");
}

static void a_worker_takes_its_own_scenes_first_but_starves_no_other(void **state)
{
    struct tp_queue queue = {.limit = 8};
    char warm = 0;
    char other = 0;
    struct tp_ticket tickets[] = {BATCH("x"), BATCH("a"), BATCH("b"),
                                  BATCH("c"), BATCH("d"), BATCH("e")};
    for (size_t i = 0; i < TP_COUNT(tickets); i++)
        tickets[i].worker = i ? &warm : &other;
    add_all(&queue, tickets, TP_COUNT(tickets));
    for (const char *expected = "abcdxe"; *expected; expected++) {
        tp_queue_favour(&queue, first_device, &warm);
        assert_int_equal(tp_queue_take(&queue, first_device)->client[0], *expected);
        tp_queue_release(&queue);
    }
    tp_queue_finish(&queue);
}

static void interactive_requests_alternate_with_the_rest(void **state)
{
    struct tp_queue queue = {.limit = 8};
    struct tp_ticket tickets[] = {BATCH("a"),       BATCH("b"),       BATCH("c"),      BATCH("d"),
                                  INTERACTIVE("P"), INTERACTIVE("P"), INTERACTIVE("P")};
    add_all(&queue, tickets, TP_COUNT(tickets));
    assert_order(&queue, "PaPbPcd");
}

static void a_client_that_asks_again_at_once_does_not_starve_a_backlog(void **state)
{
    struct tp_queue queue = {.limit = 8};
    struct tp_ticket backlog[] = {BATCH("a"), BATCH("a"), BATCH("a")};
    struct tp_ticket eager = BATCH("b");
    add_all(&queue, backlog, TP_COUNT(backlog));
    add_all(&queue, &eager, 1);
    size_t served = 0;
    for (size_t turn = 0; turn < 2 * TP_COUNT(backlog); turn++) {
        if (tp_queue_take(&queue, first_device) == &eager)
            add_all(&queue, &eager, 1);
        else
            served++;
        tp_queue_release(&queue);
    }
    assert_int_equal(served, TP_COUNT(backlog));
    tp_queue_finish(&queue);
}

static void a_full_queue_drops_from_the_client_that_holds_most(void **state)
{
    struct tp_queue queue = {.limit = 3};
    struct tp_ticket greedy[] = {BATCH("a"), BATCH("a"), BATCH("a"), BATCH("a")};
    struct tp_ticket modest = BATCH("b");
    struct tp_ticket preview = INTERACTIVE("P");
    struct tp_ticket elsewhere = {second_device, "a"};
    add_all(&queue, greedy, 3);
    assert_ptr_equal(tp_queue_add(&queue, &greedy[3]), &greedy[3]);
    assert_null(tp_queue_add(&queue, &elsewhere));
    assert_ptr_equal(tp_queue_add(&queue, &modest), &greedy[2]);
    assert_null(tp_queue_add(&queue, &preview));
    assert_order(&queue, "Paba");
}

static void an_exclusive_request_waits_for_all_devices_and_holds_them(void **state)
{
    struct tp_queue queue = {.limit = 8};
    struct tp_ticket tickets[] = {BATCH("a"), {second_device, "b", .exclusive = true}, BATCH("c")};
    add_all(&queue, tickets, TP_COUNT(tickets));
    assert_null(tp_queue_take(&queue, second_device));
    assert_ptr_equal(tp_queue_take(&queue, first_device), &tickets[0]);
    assert_null(tp_queue_take(&queue, first_device));
    assert_null(tp_queue_take(&queue, second_device));
    tp_queue_release(&queue);
    assert_ptr_equal(tp_queue_take(&queue, second_device), &tickets[1]);
    assert_null(tp_queue_take(&queue, first_device));
    tp_queue_release(&queue);
    assert_order(&queue, "c");
}

static void a_slow_device_does_not_hold_up_another(void **state)
{
    struct tp_queue queue = {.limit = 8};
    struct tp_ticket tickets[] = {{second_device, "a"}, {second_device, "a"}, BATCH("b")};
    add_all(&queue, tickets, TP_COUNT(tickets));
    assert_ptr_equal(tp_queue_take(&queue, second_device), &tickets[0]);
    assert_order(&queue, "b");
}

static void any_mix_is_served_to_the_end_with_exclusive_requests_alone(void **state)
{
    static const char *const devices[] = {first_device, second_device};
    static const char *const clients[] = {"a", "b", "c"};
    for (uint32_t seed = 0; seed < 200; seed++) {
        struct tp_queue queue = {.limit = 32};
        struct tp_ticket tickets[32];
        for (uint32_t i = 0; i < TP_COUNT(tickets); i++) {
            uint32_t bits = tp_mix(seed, i);
            tickets[i] = (struct tp_ticket){devices[bits & 1], clients[(bits >> 8) % 3],
                                            bits >> 1 & 1, (bits >> 2 & 3) == 0};
        }
        add_all(&queue, tickets, TP_COUNT(tickets));
        for (size_t served = 0; served < TP_COUNT(tickets);) {
            size_t running = 0;
            bool exclusive = false;
            for (size_t worker = 0; worker < 4; worker++) {
                const struct tp_ticket *ticket = tp_queue_take(&queue, devices[worker % 2]);
                running += ticket != NULL;
                exclusive |= ticket && ticket->exclusive;
            }
            assert_in_range(running, 1, exclusive ? 1 : 4);
            for (served += running; running; running--)
                tp_queue_release(&queue);
        }
        tp_queue_finish(&queue);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_take_turns),
        cmocka_unit_test(a_worker_takes_its_own_scenes_first_but_starves_no_other),
        cmocka_unit_test(interactive_requests_alternate_with_the_rest),
        cmocka_unit_test(a_client_that_asks_again_at_once_does_not_starve_a_backlog),
        cmocka_unit_test(a_full_queue_drops_from_the_client_that_holds_most),
        cmocka_unit_test(an_exclusive_request_waits_for_all_devices_and_holds_them),
        cmocka_unit_test(a_slow_device_does_not_hold_up_another),
        cmocka_unit_test(any_mix_is_served_to_the_end_with_exclusive_requests_alone),
    };
    return cmocka_run_group_tests_name("queue", tests, NULL, NULL);
}
