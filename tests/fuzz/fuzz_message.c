/* What a worker sends to the daemon: as it stands, and as the JSON of a well-framed answer. */
#include "common/digest.h"
#include "server/worker/message.h"
#include "tests/fuzz/fuzz.h"

static void receive(struct tp_bytes bytes)
{
    struct tp_error error = {0};
    struct tp_message message = {0};
    if (!tp_message_decode(bytes, &message, &error)) {
        tp_require_clear(&error);
        return;
    }
    tp_digest_of(message.payload); /* reads all of it */
    tp_error_from_problem(&error, tp_json_member(message.json, "problem"));
    cJSON_Delete(tp_error_to_problem(&error));
    tp_message_finish(&message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    receive((struct tp_bytes){data, size});
    struct tp_message_header header = {TP_MESSAGE_ANSWER, (uint32_t)size, 0};
    struct tp_buffer framed = {0};
    tp_buffer_append(&framed, &header, sizeof(header));
    tp_buffer_append(&framed, data, size);
    receive(tp_buffer_bytes(&framed));
    tp_buffer_finish(&framed);
    return 0;
}
