/* Command-line options as table rows, which give the parsing, the errors and the help. */
#pragma once

#include <stdio.h>

#include "common/error.h"
#include "common/text.h"

enum tp_option_type {
    TP_OPTION_TEXT,     /* const char * */
    TP_OPTION_FLAG,     /* bool */
    TP_OPTION_NUMBER,   /* double */
    TP_OPTION_INTEGER,  /* int */
    TP_OPTION_LIST,     /* struct tp_strings; the option may repeat, or list values with commas */
    TP_OPTION_REPEATED, /* the same, but commas are part of the value */
};

/* A table ends with a row that has no name. */
struct tp_option {
    const char *name;
    const char *value_name;
    const char *help;
    enum tp_option_type type;
    size_t offset;
    double min;
    double max;
    char letter;
    unsigned groups; /* a bit for each use of the table that takes this option; 0 is all */
};

struct tp_command_line {
    int count; /* the first word is the program or command, and is skipped */
    char **words;
    const struct tp_option *options;
    unsigned group;
};

/* Stores options into `values`, and adds the other words to `operands`. It reads on past an
 * error, and reports the first. */
bool tp_options_parse(const struct tp_command_line *line, void *values, struct tp_strings *operands,
                      struct tp_error *error);
void tp_options_print(const struct tp_option *options, unsigned group, FILE *stream);

/* Reads the first line of a token file, without the white space round it. The caller frees it. */
char *tp_token_read(const char *path, struct tp_error *error);
