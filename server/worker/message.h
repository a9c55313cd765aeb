/* What the daemon and a worker say to each other. A message is a sealed memory file (a header,
 * JSON, then a payload), and the socket carries only its descriptor. So it arrives whole or not at
 * all, sending never waits for a stuck peer, and an image goes from the file straight to a client.
 * A worker opens clients' files, so the daemon trusts nothing in a message. */
#pragma once

#include <stdint.h>

#include "common/buffer.h"
#include "common/error.h"

enum tp_message_kind {
    TP_MESSAGE_PING,
    TP_MESSAGE_RENDER,  /* JSON: the query; payload: the scene */
    TP_MESSAGE_PROFILE, /* likewise */
    TP_MESSAGE_ANSWER,  /* JSON: {"result" or "problem", "stats", "usable"}; payload: the image */
    TP_MESSAGE_INSPECT, /* as a render */
    TP_MESSAGE_COST,    /* likewise */
    TP_MESSAGE_KIND_COUNT,
};

struct tp_message_header {
    uint32_t kind;
    uint32_t json_size;
    uint64_t payload_size;
};

/* Zero is empty. */
struct tp_message {
    enum tp_message_kind kind;
    cJSON *json; /* an object */
    struct tp_bytes payload;
    struct tp_bytes mapping; /* these two only in a message that was received */
    int descriptor;
};

/* A pure function. The payload points into `bytes`. */
bool tp_message_decode(struct tp_bytes bytes, struct tp_message *message, struct tp_error *error);
void tp_message_finish(struct tp_message *message);

/* Both fail with TP_FAULT_CRASH if the peer has gone. */
bool tp_message_send(int socket, const struct tp_message *message, struct tp_error *error);
bool tp_message_receive(int socket, struct tp_message *message, struct tp_error *error);
