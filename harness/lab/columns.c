#include "harness/lab/columns.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_ENTRY = 512
};

char *tp_printable(char *text)
{
    for (char *at = text; *at; at++) {
        if (iscntrl((unsigned char)*at))
            *at = '?';
    }
    return text;
}

void tp_columns_add(struct tp_columns *columns, const char *format, ...)
{
    char text[LONGEST_ENTRY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    int whole = (int)tp_utf8_span((struct tp_bytes){text, strlen(text)});
    TP_PUSH(columns->entries, tp_format("%.*s", whole, tp_printable(text)));
}

void tp_columns_add_number(struct tp_columns *columns, double number, int decimals)
{
    if (isnan(number))
        tp_columns_add(columns, "-");
    else
        tp_columns_add(columns, "%.*f", decimals, number);
}

void tp_columns_add_row(struct tp_columns *columns, const char *const *entries)
{
    for (; *entries; entries++)
        tp_columns_add(columns, "%s", *entries);
}

static int characters(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

void tp_columns_flush(struct tp_columns *columns, FILE *stream)
{
    size_t count = strlen(columns->alignments);
    int *widths = tp_alloc(count, sizeof(int));
    for (size_t i = 0; i < columns->entries.count; i++)
        widths[i % count] = MAX(widths[i % count], characters(columns->entries.items[i]));

    int spaces = 0; /* held back until text follows, so that no line ends in them */
    for (size_t i = 0; i < columns->entries.count; i++) {
        const char *entry = columns->entries.items[i];
        int slack = widths[i % count] - characters(entry);
        int before = columns->alignments[i % count] == 'r' ? slack : 0;
        if (*entry) {
            fprintf(stream, "%*s%s", spaces + before, "", entry);
            spaces = slack - before + 2;
        } else if (slack) {
            spaces += slack + 2;
        }
        if (i % count == count - 1) {
            fputc('\n', stream);
            spaces = 0;
        }
    }
    free(widths);
    tp_strings_finish(&columns->entries);
}
