/* Text in aligned columns, for a terminal. */
#pragma once

#include <stdio.h>

#include "common/text.h"

struct tp_columns {
    const char *alignments; /* a letter for each column: 'l' or 'r' */
    struct tp_strings entries;
};

/* Adds the next entry, row by row. Control characters are shown as "?". */
void tp_columns_add(struct tp_columns *columns, const char *format, ...) TP_PRINTF(2);
/* The same for a number, or "-" if it is NAN. */
void tp_columns_add_number(struct tp_columns *columns, double number, int decimals);
void tp_columns_add_row(struct tp_columns *columns, const char *const *entries);
/* Prints them, and frees the entries. */
void tp_columns_flush(struct tp_columns *columns, FILE *stream);

/* Replaces the control characters, which a terminal would obey, and returns `text`. */
char *tp_printable(char *text);
