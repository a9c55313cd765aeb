/* Growable bytes. They always end in an uncounted NUL, so a buffer of text is a C string. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/memory.h"

/* Zero is empty. */
struct tp_buffer {
    char *data;
    size_t size;
    size_t room;
};

/* Bytes that someone else owns. */
struct tp_bytes {
    const void *data;
    size_t size;
};

/* Adds `size` bytes for the caller to fill, and returns the first. */
char *tp_buffer_extend(struct tp_buffer *buffer, size_t size);
void tp_buffer_truncate(struct tp_buffer *buffer, size_t size);
void tp_buffer_append(struct tp_buffer *buffer, const void *data, size_t size);
void tp_buffer_printf(struct tp_buffer *buffer, const char *format, ...) TP_PRINTF(2);
/* Appends `item`, after a comma unless it is the first. */
void tp_buffer_list(struct tp_buffer *buffer, const char *item);
void tp_buffer_base64(struct tp_buffer *buffer, struct tp_bytes bytes);
const char *tp_buffer_text(const struct tp_buffer *buffer);
struct tp_bytes tp_buffer_bytes(const struct tp_buffer *buffer);
void tp_buffer_finish(struct tp_buffer *buffer);
bool tp_bytes_equal(struct tp_bytes a, struct tp_bytes b);
