#include "common/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum {
    LONGEST_NAME = 64,
    LONGEST_STRING = 4096
};

void tp_strings_add(struct tp_strings *strings, const char *format, ...)
{
    char text[LONGEST_STRING];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    TP_EACH (known, *strings) {
        if (strcmp(*known, text) == 0)
            return;
    }
    TP_PUSH(*strings, tp_format("%s", text));
}

void tp_strings_finish(struct tp_strings *strings)
{
    TP_EACH (text, *strings)
        free(*text);
    free(strings->items);
    *strings = (struct tp_strings){0};
}

size_t tp_utf8_span(struct tp_bytes text)
{
    char *input = (char *)text.data;
    size_t left = text.size;
    for (; left && isascii(*input); left--)
        input++;
    if (!left)
        return text.size;
    iconv_t converter = iconv_open("UTF-32LE", "UTF-8");
    size_t before = 0;
    do {
        uint32_t scratch[4096];
        char *output = (char *)scratch;
        size_t room = sizeof(scratch);
        before = left;
        iconv(converter, &input, &left, &output, &room);
    } while (left && left < before);
    iconv_close(converter);
    return text.size - left;
}

struct tp_bytes tp_skip_bom(struct tp_bytes text)
{
    if (text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)
        return (struct tp_bytes){(const char *)text.data + 3, text.size - 3};
    return text;
}

bool tp_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool tp_begins_with(struct tp_bytes file, const char *signature)
{
    return file.size >= strlen(signature) && memcmp(file.data, signature, strlen(signature)) == 0;
}

bool tp_check_not_lfs_pointer(struct tp_bytes file, struct tp_error *error)
{
    return !tp_begins_with(tp_skip_bom(file), "version https://git-lfs") ||
           TP_REJECT(error, "this is a Git LFS pointer, not the file; run `git lfs pull`");
}

bool tp_check_not_utf16(struct tp_bytes text, struct tp_error *error)
{
    return !(tp_begins_with(text, "\xff\xfe") || tp_begins_with(text, "\xfe\xff")) ||
           TP_REJECT(error, "the text is UTF-16; save it as UTF-8");
}

int tp_name_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(names[i], name) == 0)
            return i;
    }
    return -1;
}

bool tp_name_matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_NOESCAPE) == 0;
}

/* Edits between two names, where swapping neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST_NAME);
    size_t columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void tp_reject_name(struct tp_error *error, const char *noun, const char *name,
                    const char *const *names)
{
    struct tp_buffer choices = {0};
    const char *nearest = NULL;
    size_t fewest = strlen(name) / 2 + 1;
    for (; *names; names++) {
        tp_buffer_list(&choices, *names);
        size_t edits = edit_distance(name, *names);
        if (edits < fewest) {
            fewest = edits;
            nearest = *names;
        }
    }
    if (nearest) {
        tp_error_set(error, TP_FAULT_INPUT,
                     "unknown %s \"%.80s\"; did you mean \"%s\"? Choices: %s", noun, name, nearest,
                     tp_buffer_text(&choices));
    } else {
        tp_error_set(error, TP_FAULT_INPUT, "unknown %s \"%.80s\". Choices: %s", noun, name,
                     tp_buffer_text(&choices));
    }
    tp_buffer_finish(&choices);
}

const char *tp_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *tp_path_extension(const char *path)
{
    const char *dot = strrchr(tp_path_name(path), '.');
    return dot ? dot + 1 : "";
}

char *tp_path_beside(const char *file, const char *relative)
{
    int folder_length = relative[0] == '/' ? 0 : (int)(tp_path_name(file) - file);
    return tp_format("%.*s%s", folder_length, file, relative);
}

char *tp_path_normalize(const char *path)
{
    char *copy = tp_format("%s", path);
    TP_ARRAY(const char *) parts = {0};
    char *state = NULL;
    for (char *part = strtok_r(copy, "/\\", &state); part; part = strtok_r(NULL, "/\\", &state)) {
        if (strcmp(part, "..") == 0 && parts.count &&
            strcmp(parts.items[parts.count - 1], "..") != 0)
            parts.count--;
        else if (strcmp(part, ".") != 0)
            TP_PUSH(parts, part);
    }
    struct tp_buffer result = {0};
    tp_buffer_extend(&result, 0);
    TP_EACH (part, parts)
        tp_buffer_printf(&result, "%s%s", result.size || path[0] == '/' ? "/" : "", *part);
    free(parts.items);
    free(copy);
    return result.data;
}
