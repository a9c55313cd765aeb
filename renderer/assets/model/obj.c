/* What an OBJ's text needs before Assimp reads it. */
#include <ctype.h>

#include "renderer/assets/model/import.h"

/* The words of the line at `*cursor`, which moves on to the next line. */
static size_t count_words(const uint8_t **cursor, const uint8_t *end)
{
    size_t words = 0;
    bool in_word = false;
    for (; *cursor < end && **cursor != '\n' && **cursor != '\r'; ++*cursor) {
        words += !in_word && !isspace(**cursor);
        in_word = !isspace(**cursor);
    }
    *cursor += *cursor < end;
    return words;
}

void tp_obj_add_zeros(struct tp_bytes text, struct tp_buffer *mended)
{
    const char *start = text.data;
    const char *end = start + text.size;
    const char *copied = start;
    const char *line = start;
    for (const char *at = start; at < end; at++) {
        if (*at == '\n' || *at == '\r' || (at == line && isspace((uint8_t)*at))) {
            line = at + 1;
        } else if (*at == '.' && *line == 'v' && isspace((uint8_t)at[-1])) {
            tp_buffer_append(mended, copied, (size_t)(at - copied));
            tp_buffer_append(mended, "0", 1);
            copied = at;
        }
    }
    if (mended->size)
        tp_buffer_append(mended, copied, (size_t)(end - copied));
}

/* Assimp takes some 300 bytes for each face, which the file can state in 8. */
bool tp_obj_check(const struct tp_import *import, struct tp_error *error)
{
    const uint8_t *cursor = import->file.data;
    const uint8_t *end = cursor + import->file.size;
    double faces = 0;
    while (cursor < end) {
        uint8_t kind = *cursor;
        double corners = (double)count_words(&cursor, end) - 1;
        if (kind == 'f')
            faces += fmax(corners - 2, 0);
        else if (kind == 'l')
            faces += fmax(corners - 1, 0);
        else if (kind == 'p')
            faces += corners;
    }
    return tp_import_is_within_limits(faces, 0, error);
}
