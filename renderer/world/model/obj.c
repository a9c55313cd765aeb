/* A count of an OBJ's faces. Assimp takes some 300 bytes for each, which the file can state in 8.
 */
#include <ctype.h>

#include "renderer/world/model/import.h"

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
