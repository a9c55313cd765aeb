#include "server/worker/message.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"

enum {
    MAX_JSON_BYTES = 32 << 20,
    SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE,
};

/* One byte with a descriptor attached. */
struct packet {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr header;
};

static void packet_init(struct packet *packet)
{
    *packet = (struct packet){
        .data = {&packet->byte, 1},
        .header = {.msg_iov = &packet->data,
                   .msg_iovlen = 1,
                   .msg_control = packet->control,
                   .msg_controllen = CMSG_LEN(sizeof(int))},
    };
}

static bool malformed(struct tp_error *error)
{
    return TP_FAIL(error, TP_FAULT_CRASH, "a malformed message");
}

bool tp_message_decode(struct tp_bytes bytes, struct tp_message *message, struct tp_error *error)
{
    struct tp_message_header header;
    if (bytes.size < sizeof(header))
        return malformed(error);
    memcpy(&header, bytes.data, sizeof(header));
    const char *rest = (const char *)bytes.data + sizeof(header);
    size_t rest_size = bytes.size - sizeof(header);
    if (header.kind >= TP_MESSAGE_KIND_COUNT || header.json_size > MAX_JSON_BYTES ||
        header.json_size > rest_size || header.payload_size != rest_size - header.json_size)
        return malformed(error);

    cJSON *json = tp_json_parse((struct tp_bytes){rest, header.json_size}, error);
    if (!cJSON_IsObject(json)) {
        cJSON_Delete(json);
        return malformed(error);
    }
    *message = (struct tp_message){
        .kind = (enum tp_message_kind)header.kind,
        .json = json,
        .payload = {rest + header.json_size, rest_size - header.json_size},
    };
    return true;
}

void tp_message_finish(struct tp_message *message)
{
    cJSON_Delete(message->json);
    if (message->mapping.data) {
        munmap((void *)message->mapping.data, message->mapping.size);
        close(message->descriptor);
    }
    *message = (struct tp_message){0};
}

static bool write_sealed(int file, const struct tp_message *message)
{
    char *printed = cJSON_PrintUnformatted(message->json);
    const char *json = printed ? printed : "{}";
    struct tp_message_header header = {message->kind, (uint32_t)strlen(json),
                                       message->payload.size};
    bool written = tp_write_all(file, (struct tp_bytes){&header, sizeof(header)}) &&
                   tp_write_all(file, (struct tp_bytes){json, header.json_size}) &&
                   tp_write_all(file, message->payload) && fcntl(file, F_ADD_SEALS, SEALS) == 0;
    free(printed);
    return written;
}

static bool send_descriptor(int socket, int file)
{
    struct packet packet;
    packet_init(&packet);
    struct cmsghdr control = {
        .cmsg_len = CMSG_LEN(sizeof(file)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(packet.control, &control, sizeof(control));
    memcpy(packet.control + CMSG_LEN(0), &file, sizeof(file));
    return sendmsg(socket, &packet.header, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
}

bool tp_message_send(int socket, const struct tp_message *message, struct tp_error *error)
{
    int file = memfd_create("tidepool-message", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0)
        return TP_FAIL(error, TP_FAULT_INTERNAL, "cannot make a message: %m");
    bool sent = (write_sealed(file, message) ||
                 TP_FAIL(error, TP_FAULT_INTERNAL, "cannot write a message: %m")) &&
                (send_descriptor(socket, file) ||
                 TP_FAIL(error, TP_FAULT_CRASH, "cannot send a message: %m"));
    close(file);
    return sent;
}

static int receive_descriptor(int socket)
{
    struct packet packet;
    packet_init(&packet);
    int file = -1;
    if (recvmsg(socket, &packet.header, MSG_CMSG_CLOEXEC) == 1 &&
        packet.header.msg_controllen >= CMSG_LEN(sizeof(file)))
        memcpy(&file, packet.control + CMSG_LEN(0), sizeof(file));
    return file;
}

/* Without the seals, the sender could change or shorten the file while it is being read. */
static void *map_sealed(int file, size_t *size)
{
    struct stat status;
    int seals = fcntl(file, F_GET_SEALS);
    if (seals < 0 || (seals & SEALS) != SEALS || fstat(file, &status) != 0)
        return NULL;
    *size = (size_t)status.st_size;
    void *data = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, file, 0);
    return data == MAP_FAILED ? NULL : data;
}

bool tp_message_receive(int socket, struct tp_message *message, struct tp_error *error)
{
    int file = receive_descriptor(socket);
    if (file < 0)
        return TP_FAIL(error, TP_FAULT_CRASH, "the connection closed");
    size_t size = 0;
    void *data = map_sealed(file, &size);
    if (data && tp_message_decode((struct tp_bytes){data, size}, message, error)) {
        message->mapping = (struct tp_bytes){data, size};
        message->descriptor = file;
        return true;
    }
    if (data)
        munmap(data, size);
    close(file);
    return malformed(error);
}
