/* The messages between the daemon and its workers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>

#include "common/json.h"
#include "server/worker/message.h"

static void a_message_arrives_whole_and_cannot_be_changed(void **state)
{
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets), 0);
    struct tp_buffer payload = {0};
    memset(tp_buffer_extend(&payload, 4 << 20), 'x', 4 << 20);
    struct tp_message sent = {TP_MESSAGE_RENDER, cJSON_Parse("{\"tier\": \"low\"}"),
                              tp_buffer_bytes(&payload)};
    struct tp_message received = {0};
    struct tp_error error;
    assert_true(tp_message_send(sockets[0], &sent, &error));
    assert_true(tp_message_receive(sockets[1], &received, &error));
    assert_int_equal(received.kind, TP_MESSAGE_RENDER);
    assert_string_equal(tp_json_text(received.json, "tier"), "low");
    assert_int_equal(received.payload.size, payload.size);
    assert_memory_equal(received.payload.data, payload.data, payload.size);
    assert_int_equal(ftruncate(received.descriptor, 0), -1);
    assert_int_equal(pwrite(received.descriptor, "y", 1, 0), -1);
    tp_message_finish(&received);

    assert_int_equal(write(sockets[0], "x", 1), 1);
    assert_false(tp_message_receive(sockets[1], &received, &error));
    close(sockets[1]);
    assert_false(tp_message_send(sockets[0], &sent, &error));
    assert_int_equal(error.fault, TP_FAULT_CRASH);
    close(sockets[0]);
    tp_message_finish(&sent);
    tp_buffer_finish(&payload);
}

static bool decodes(struct tp_message_header header, const char *rest)
{
    struct tp_buffer bytes = {0};
    tp_buffer_append(&bytes, &header, sizeof(header));
    tp_buffer_printf(&bytes, "%s", rest);
    struct tp_message message = {0};
    struct tp_error error;
    bool decoded = tp_message_decode(tp_buffer_bytes(&bytes), &message, &error);
    tp_message_finish(&message);
    tp_buffer_finish(&bytes);
    return decoded;
}

static void a_header_that_disagrees_with_its_message_is_refused(void **state)
{
    assert_true(decodes((struct tp_message_header){TP_MESSAGE_ANSWER, 2, 3}, "{}abc"));
    assert_false(decodes((struct tp_message_header){TP_MESSAGE_KIND_COUNT, 2, 3}, "{}abc"));
    assert_false(decodes((struct tp_message_header){TP_MESSAGE_ANSWER, 2, 4}, "{}abc"));
    assert_false(decodes((struct tp_message_header){TP_MESSAGE_ANSWER, 6, UINT64_MAX}, "{}abc"));
    assert_false(decodes((struct tp_message_header){TP_MESSAGE_ANSWER, 2, 3}, "[]abc"));
    assert_false(decodes((struct tp_message_header){TP_MESSAGE_ANSWER, 0, 0}, ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_arrives_whole_and_cannot_be_changed),
        cmocka_unit_test(a_header_that_disagrees_with_its_message_is_refused),
    };
    return cmocka_run_group_tests_name("message", tests, NULL, NULL);
}
