#include <ctype.h>
#include <string.h>

#include "renderer/assets/obj/obj.h"

static bool is_blank(char letter)
{
    return !letter || isspace((uint8_t)letter);
}

/* Appends a line of the file, and returns whether the next one continues it. */
static bool take_line(struct tp_obj_reader *reader)
{
    const char *start = reader->rest.data;
    const char *limit = start + reader->rest.size;
    const char *end = start;
    while (end < limit && *end != '\n' && *end != '\r')
        end++;
    const char *next = end + (end < limit);
    next += next < limit && *end == '\r' && *next == '\n';
    reader->rest = (struct tp_bytes){next, (size_t)(limit - next)};
    while (start < end && is_blank(*start))
        start++;
    while (end > start && is_blank(end[-1]))
        end--;
    if (start == end || *start == '#')
        return false;
    bool continues = end[-1] == '\\';
    tp_buffer_append(&reader->line, start, (size_t)(end - start) - continues);
    if (continues)
        tp_buffer_append(&reader->line, " ", 1);
    return continues;
}

bool tp_obj_next_line(struct tp_obj_reader *reader)
{
    tp_buffer_truncate(&reader->line, 0);
    while (reader->rest.size && (take_line(reader) || !reader->line.size))
        continue;
    if (!reader->line.size)
        return false;
    reader->keyword = reader->line.data;
    char *at = reader->keyword;
    while (!is_blank(*at))
        at++;
    while (*at && is_blank(*at))
        *at++ = '\0';
    reader->arguments = at;
    return true;
}

int tp_obj_numbers(char **text, float *numbers, int most)
{
    int count = 0;
    for (; count < most; count++) {
        char *end = NULL;
        float number = strtof(*text, &end);
        if (end == *text || !is_blank(*end) || !isfinite(number))
            break;
        numbers[count] = number;
        *text = end + strspn(end, " \t");
    }
    return count;
}
