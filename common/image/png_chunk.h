/* The framing of a PNG file, for the writers that libpng cannot serve. */
#pragma once

#include "common/buffer.h"

#define TP_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    TP_PNG_SIGNATURE_BYTES = sizeof(TP_PNG_SIGNATURE) - 1,
    TP_PNG_WORD = 4, /* a chunk's length, type and CRC are one word each */
};

void tp_png_append_word(struct tp_buffer *file, size_t value);
/* What is appended between these two is the chunk's data. `start` is what the first returns. */
size_t tp_png_begin_chunk(struct tp_buffer *file, const char *type);
void tp_png_end_chunk(struct tp_buffer *file, size_t start);
