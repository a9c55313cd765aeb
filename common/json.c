#include "common/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "common/file.h"
#include "common/text.h"

enum {
    UNICODE_ESCAPE_DIGITS = 4,
    BLANKED = '\v', /* white space to cJSON, which takes up no column */
};

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static bool reject_at(struct tp_error *error, const char *text, const char *at, const char *cause)
{
    int line = 1;
    int column = 1;
    for (; text < at; text++) {
        column += !continues_character(*text) && *text != BLANKED;
        if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            line++;
            column = 1;
        }
    }
    tp_error_set(error, TP_FAULT_INPUT, "invalid JSON at line %d, column %d: %s", line, column,
                 cause);
    error->line = line;
    error->column = column;
    return false;
}

/* Whether a backslash may come before this. cJSON reads a bad \u as NUL, which cuts a string short.
 */
static bool is_escape(const char *text)
{
    if (text[0] != 'u')
        return text[0] && strchr("\"\\/bfnrt", text[0]);
    for (int digit = 1; digit <= UNICODE_ESCAPE_DIGITS; digit++) {
        if (!isxdigit((unsigned char)text[digit]))
            return false;
    }
    return true;
}

/* Advances from a string's opening quote to its closing one, or to the fault that it returns. */
static const char *scan_string(const char **cursor)
{
    const char *at = *cursor + 1;
    for (; *at != '"'; at++) {
        if (!*at || *at == '\n' || *at == '\r')
            return "this string has no closing quote on its line";
        if (*at != '\\')
            continue;
        if (!is_escape(at + 1)) {
            *cursor = at;
            return "unknown escape; write a backslash as \\\\, or use / in paths";
        }
        if (tp_starts_with(at, "\\u0000")) {
            *cursor = at;
            return "a string may not hold NUL";
        }
        at++;
    }
    *cursor = at;
    return NULL;
}

static const char *explain_slip(const char *at)
{
    if (*at == '\'' || tp_starts_with(at, "\u201c"))
        return "strings need straight double quotes";
    if (tp_starts_with(at, "NaN") || tp_starts_with(at, "Infinity"))
        return "JSON has no NaN or Infinity";
    return tp_starts_with(at, "\u00a0") ? "this is a no-break space; use a plain one" : NULL;
}

/* Finds what cJSON would let through, and the slips that it would report without a cause. */
static bool check_tokens(const char *text, bool allows_extras, struct tp_error *error)
{
    const char *comment_advice =
        allows_extras ? "a comment starts with // or /*" : "JSON has no comments";
    int depth = 0;
    for (const char *at = text; *at; at++) {
        const char *cause = NULL;
        if (*at == '"') {
            cause = scan_string(&at);
        } else if (*at == '{' || *at == '[') {
            cause = ++depth > TP_MAX_JSON_DEPTH ? "nested more than 64 deep" : NULL;
        } else if (*at == '}' || *at == ']') {
            depth--;
        } else if (*at == ',') {
            char next = at[1 + strspn(at + 1, " \t\r\n")];
            cause = next == '}' || next == ']' ? "remove this trailing comma" : NULL;
        } else if (*at == '/' || *at == '#') {
            cause = comment_advice;
        } else if ((unsigned char)*at > ':' || *at == '\'') {
            cause = explain_slip(at);
        }
        if (cause)
            return reject_at(error, text, at, cause);
    }
    return true;
}

static bool check_encoding(const struct tp_buffer *text, struct tp_error *error)
{
    const char *start = tp_buffer_text(text);
    if (strlen(start) < text->size)
        return reject_at(error, start, start + strlen(start), "a NUL byte; save UTF-16 as UTF-8");
    size_t valid = tp_utf8_span(tp_buffer_bytes(text));
    return valid == text->size ||
           reject_at(error, start, start + valid, "this is not UTF-8; save the file as UTF-8");
}

static bool starts_comment(const char *at)
{
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

/* 0 if it has no end. */
static size_t comment_length(const char *start)
{
    if (start[1] == '/')
        return strcspn(start, "\r\n");
    const char *end = strstr(start + 2, "*/");
    return end ? (size_t)(end - start) + strlen("*/") : 0;
}

/* Turns a comment into spaces, one for each character, and keeps its line breaks. Returns its last
 * byte, or NULL if it has no end. A character's further bytes become BLANKED. */
static char *blank_comment(char *start)
{
    char *end = start + comment_length(start);
    if (end == start)
        return NULL;
    for (char *at = start; at < end; at++) {
        if (*at != '\r' && *at != '\n')
            *at = continues_character(*at) ? BLANKED : ' ';
    }
    return end - 1;
}

/* Blanks comments and trailing commas, so that whatever follows keeps its line and column. */
static bool blank_extras(char *text, struct tp_error *error)
{
    char *comma = NULL; /* after a value, with nothing since */
    char previous = ',';
    for (char *at = text; *at; at++) {
        if (starts_comment(at)) {
            char *last = blank_comment(at);
            if (!last)
                return reject_at(error, text, at, "this comment has no closing */");
            at = last;
        } else if (!isspace((unsigned char)*at)) {
            if (comma && (*at == '}' || *at == ']'))
                *comma = ' ';
            comma = *at == ',' && !strchr(",:[{", previous) ? at : NULL;
            previous = *at;
            const char *end = at;
            if (*at == '"' && scan_string(&end))
                break;
            at += end - at;
        }
    }
    return true;
}

static cJSON *parse(struct tp_bytes text, bool allows_extras, struct tp_error *error)
{
    struct tp_buffer copy = {0};
    text = tp_skip_bom(text);
    tp_buffer_append(&copy, text.data, text.size);
    const char *start = tp_buffer_text(&copy);

    cJSON *json = NULL;
    if (tp_check_not_lfs_pointer(text, error) && check_encoding(&copy, error) &&
        (!allows_extras || !copy.size || blank_extras(copy.data, error)) &&
        check_tokens(start, allows_extras, error)) {
        const char *end = start;
        json = cJSON_ParseWithOpts(start, &end, true);
        if (!json) {
            reject_at(error, start, end,
                      *end ? "unexpected text; is a comma, colon, quote or bracket missing?"
                           : "the text ends too soon");
        }
    }
    tp_buffer_finish(&copy);
    return json;
}

cJSON *tp_json_parse(struct tp_bytes text, struct tp_error *error)
{
    return parse(text, false, error);
}

cJSON *tp_json_parse_with_comments(struct tp_bytes text, struct tp_error *error)
{
    return parse(text, true, error);
}

struct tp_bytes tp_json_locate_object(const char *text, const char *key)
{
    const char *start = NULL;
    bool follows_key = false;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        if (starts_comment(at)) {
            at += comment_length(at) - 1;
        } else if (*at == '"') {
            const char *name = at + 1;
            scan_string(&at);
            follows_key =
                depth == 1 && (size_t)(at - name) == strlen(key) && tp_starts_with(name, key);
        } else if (*at == '{' || *at == '[') {
            start = ++depth == 2 && *at == '{' && follows_key ? at : start;
        } else if ((*at == '}' || *at == ']') && --depth == 1 && start) {
            return (struct tp_bytes){start, (size_t)(at + 1 - start)};
        }
    }
    return (struct tp_bytes){0};
}

/* Each value but the first follows one of these marks. */
size_t tp_json_count_values(struct tp_bytes text)
{
    size_t marks = 0;
    for (size_t i = 0; i < text.size; i++) {
        char letter = ((const char *)text.data)[i];
        marks += letter == ',' || letter == '[' || letter == '{';
    }
    return marks + 1;
}

cJSON *tp_json_read_file(const char *path, struct tp_error *error)
{
    struct tp_buffer text = {0};
    if (!tp_file_read(path, &text, error))
        return NULL;
    cJSON *json = tp_json_parse(tp_buffer_bytes(&text), error);
    if (!json)
        tp_error_prefix(error, "%s", path);
    tp_buffer_finish(&text);
    return json;
}

bool tp_json_write_file(const char *path, const cJSON *json, struct tp_error *error)
{
    char *text = cJSON_Print(json);
    char *line = tp_format("%s\n", text);
    bool written = tp_file_write(path, (struct tp_bytes){line, strlen(line)}, error);
    free(line);
    free(text);
    return written;
}

cJSON *tp_json_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *tp_json_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(tp_json_member(object, key));
    return text ? text : "";
}

double tp_json_number(const cJSON *object, const char *key)
{
    const cJSON *member = tp_json_member(object, key);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

int tp_json_integer(const cJSON *object, const char *key)
{
    const cJSON *member = tp_json_member(object, key);
    return cJSON_IsNumber(member) ? member->valueint : 0;
}

bool tp_json_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(tp_json_member(object, key));
}

bool tp_json_list_has(const cJSON *list, const char *text)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0)
            return true;
    }
    return false;
}

char *tp_json_copy_text(const cJSON *object, const char *key)
{
    return tp_format("%s", tp_json_text(object, key));
}

double tp_json_number_or_nan(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(tp_json_member(object, key));
}

cJSON *tp_json_create_text(const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    char *at = string->valuestring;
    const char *end = at + strlen(at);
    while ((at += tp_utf8_span((struct tp_bytes){at, (size_t)(end - at)})) < end)
        *at = '?';
    return string;
}

void tp_json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, tp_json_create_text(text));
}

void tp_json_add_known_text(cJSON *object, const char *key, const char *text)
{
    if (text[0])
        tp_json_add_text(object, key, text);
}

void tp_json_add_known_number(cJSON *object, const char *key, double value)
{
    if (!isnan(value))
        cJSON_AddNumberToObject(object, key, value);
}

void tp_json_add_rounded(cJSON *object, const char *key, double value, int decimals)
{
    double scale = pow(10, decimals);
    cJSON_AddNumberToObject(object, key, round(value * scale) / scale);
}

void tp_json_set(cJSON *object, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
}

void tp_pointer_append(struct tp_buffer *pointer, const char *key)
{
    tp_buffer_append(pointer, "/", 1);
    for (; *key; key++) {
        if (*key == '~' || *key == '/')
            tp_buffer_append(pointer, *key == '~' ? "~0" : "~1", 2);
        else
            tp_buffer_append(pointer, key, 1);
    }
}
