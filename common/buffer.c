#include "common/buffer.h"

#include <nettle/base64.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char *tp_buffer_extend(struct tp_buffer *buffer, size_t size)
{
    size_t start = buffer->size;
    buffer->data = tp_reserve(buffer->data, &buffer->room, start + size + 1, 1);
    tp_buffer_truncate(buffer, start + size);
    return buffer->data + start;
}

void tp_buffer_truncate(struct tp_buffer *buffer, size_t size)
{
    buffer->size = size;
    if (buffer->data)
        buffer->data[size] = '\0';
}

void tp_buffer_append(struct tp_buffer *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(tp_buffer_extend(buffer, size), data, size);
}

void tp_buffer_printf(struct tp_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(tp_buffer_extend(buffer, length), length + 1, format, arguments);
    va_end(arguments);
}

void tp_buffer_list(struct tp_buffer *buffer, const char *item)
{
    tp_buffer_printf(buffer, "%s%s", buffer->size ? ", " : "", item);
}

void tp_buffer_base64(struct tp_buffer *buffer, struct tp_bytes bytes)
{
    base64_encode_raw(tp_buffer_extend(buffer, BASE64_ENCODE_RAW_LENGTH(bytes.size)), bytes.size,
                      bytes.data);
}

const char *tp_buffer_text(const struct tp_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

struct tp_bytes tp_buffer_bytes(const struct tp_buffer *buffer)
{
    return (struct tp_bytes){tp_buffer_text(buffer), buffer->size};
}

void tp_buffer_finish(struct tp_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct tp_buffer){0};
}

bool tp_bytes_equal(struct tp_bytes a, struct tp_bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}
