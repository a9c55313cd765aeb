#include "common/options.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "common/file.h"

static bool applies(const struct tp_option *option, unsigned group)
{
    return !option->groups || (option->groups & group);
}

static const struct tp_option *find_option(const struct tp_command_line *line, const char *word,
                                           struct tp_error *error)
{
    char *spelling = tp_format("%.*s", (int)strcspn(word, "="), word);
    struct tp_strings names = {0};
    const struct tp_option *option = line->options;
    for (; option->name; option++) {
        if (!applies(option, line->group))
            continue;
        tp_strings_add(&names, "--%s", option->name);
        if (strcmp(spelling, names.items[names.count - 1]) == 0 ||
            (option->letter && spelling[1] == option->letter && !spelling[2]))
            break;
    }
    if (!option->name) {
        TP_PUSH(names, NULL);
        tp_reject_name(error, "option", spelling, (const char *const *)names.items);
    }
    tp_strings_finish(&names);
    free(spelling);
    return option->name ? option : NULL;
}

static bool store_number(const struct tp_option *option, const char *text, void *slot,
                         struct tp_error *error)
{
    bool whole = option->type == TP_OPTION_INTEGER;
    char *end = NULL;
    double number = strtod(text, &end);
    if (*end || !(number >= option->min && number <= option->max) ||
        (whole && number != floor(number))) {
        return TP_REJECT(error, "--%s takes a %snumber from %.10g to %.10g, not \"%s\"",
                         option->name, whole ? "whole " : "", option->min, option->max, text);
    }
    if (whole)
        *(int *)slot = (int)number;
    else
        *(double *)slot = number;
    return true;
}

static bool store_value(const struct tp_option *option, const char *text, void *slot,
                        struct tp_error *error)
{
    if (option->type == TP_OPTION_FLAG) {
        *(bool *)slot = true;
        return !text || TP_REJECT(error, "--%s takes no value", option->name);
    }
    if (!text || !*text)
        return TP_REJECT(error, "--%s needs a value: %s", option->name, option->value_name);
    if (option->type == TP_OPTION_TEXT) {
        *(const char **)slot = text;
    } else if (option->type == TP_OPTION_REPEATED) {
        TP_PUSH(*(struct tp_strings *)slot, tp_format("%s", text));
    } else if (option->type == TP_OPTION_LIST) {
        for (size_t length = 0; *text; text += length + (text[length] == ',')) {
            length = strcspn(text, ",");
            tp_strings_add(slot, "%.*s", (int)length, text);
        }
    } else {
        return store_number(option, text, slot, error);
    }
    return true;
}

bool tp_options_parse(const struct tp_command_line *line, void *values, struct tp_strings *operands,
                      struct tp_error *error)
{
    bool options_ended = false;
    bool valid = true;
    struct tp_error later;
    for (int i = 1; i < line->count; i++) {
        const char *word = line->words[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            TP_PUSH(*operands, tp_format("%s", word));
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended)
            continue;
        const struct tp_option *option = find_option(line, word, valid ? error : &later);
        if (!option) {
            valid = false;
            continue;
        }
        const char *value = strchr(word, '=');
        if (value)
            value++;
        else if (option->type != TP_OPTION_FLAG && i + 1 < line->count)
            value = line->words[++i];
        valid &=
            store_value(option, value, (char *)values + option->offset, valid ? error : &later);
    }
    return valid;
}

void tp_options_print(const struct tp_option *options, unsigned group, FILE *stream)
{
    for (const struct tp_option *option = options; option->name; option++) {
        if (!applies(option, group))
            continue;
        char *usage = tp_format("--%s %s", option->name, option->value_name);
        if (option->letter)
            fprintf(stream, "  -%c, %-21s %s\n", option->letter, usage, option->help);
        else
            fprintf(stream, "      %-21s %s\n", usage, option->help);
        free(usage);
    }
}

char *tp_token_read(const char *path, struct tp_error *error)
{
    struct tp_buffer file = {0};
    if (!tp_file_read(path, &file, error))
        return NULL;
    const char *start = tp_skip_bom(tp_buffer_bytes(&file)).data;
    start += strspn(start, " \t\r\n");
    int length = 0;
    while (isgraph((unsigned char)start[length]))
        length++;
    const char *end = start + length;
    char after = end[strspn(end, " \t")];
    char *token = NULL;
    if (length && (!after || after == '\r' || after == '\n'))
        token = tp_format("%.*s", length, start);
    else
        tp_error_set(error, TP_FAULT_INPUT, "%s must hold a token: one word of ASCII", path);
    tp_buffer_finish(&file);
    return token;
}
