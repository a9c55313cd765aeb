#include "harness/lab/variation.h"

#include <ctype.h>
#include <string.h>

#include "common/json.h"
#include "common/text.h"

/* The length of the first value: up to a comma outside brackets and quotes. */
static size_t value_length(const char *text)
{
    int depth = 0;
    bool quoted = false;
    size_t at = 0;
    for (; text[at] && (quoted || depth || text[at] != ','); at++) {
        if (quoted && text[at] == '\\' && text[at + 1])
            at++;
        else if (text[at] == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (strchr("[{", text[at]) != NULL) - (strchr("]}", text[at]) != NULL);
    }
    return at;
}

static bool add_value(cJSON *values, const char *text, size_t length, struct tp_error *error)
{
    for (; length && *text == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    if (!length)
        return TP_REJECT(error, "a value is empty");
    cJSON *value = tp_json_parse((struct tp_bytes){text, length}, error);
    if (!value && strchr("[{\"", *text))
        return false;
    if (!value) {
        char *word = tp_format("%.*s", (int)length, text);
        value = tp_json_create_text(word);
        free(word);
    }
    bool repeated = false;
    const cJSON *known = NULL;
    cJSON_ArrayForEach (known, values)
        repeated = repeated || cJSON_Compare(known, value, true);
    cJSON_AddItemToArray(values, value);
    return !repeated || TP_REJECT(error, "%.*s is given twice", (int)length, text);
}

bool tp_variation_add(cJSON *variations, const char *text, struct tp_error *error)
{
    const char *at = strchr(text, '=');
    if (text[0] != '/' || !at) {
        return TP_REJECT(error,
                         "--vary takes a JSON Pointer and values, such as "
                         "/water/0/max_depth=1,2,4, not \"%s\"",
                         text);
    }
    char *pointer = tp_format("%.*s", (int)(at - text), text);
    bool added = !tp_json_member(variations, pointer) ||
                 TP_REJECT(error, "list all of a field's values in one option");
    cJSON *values = cJSON_AddArrayToObject(variations, pointer);
    while (added && *at) {
        size_t length = value_length(++at);
        added = add_value(values, at, length, error);
        at += length;
    }
    if (!added)
        tp_error_prefix(error, "--vary %s", pointer);
    free(pointer);
    return added;
}

/* Unescapes a pointer's segment in place. */
static void unescape(char *segment)
{
    char *out = segment;
    for (const char *in = segment; *in; in++) {
        if (in[0] == '~' && (in[1] == '0' || in[1] == '1'))
            *out++ = *++in == '0' ? '~' : '/';
        else
            *out++ = *in;
    }
    *out = '\0';
}

static bool is_index(const char *segment)
{
    return isdigit((unsigned char)*segment) && !segment[strspn(segment, "0123456789")];
}

/* Turns a node into a copy of `value`, in its place and under its key. */
static cJSON *replace(cJSON *parent, cJSON *node, cJSON *value)
{
    value->string = node->string;
    node->string = NULL;
    cJSON_ReplaceItemViaPointer(parent, node, value);
    return value;
}

static cJSON *descend(cJSON *parent, const char *segment, struct tp_error *error)
{
    cJSON *child = NULL;
    if (is_index(segment)) {
        unsigned long index = strtoul(segment, NULL, 10);
        if (cJSON_IsArray(parent) && index < (unsigned long)cJSON_GetArraySize(parent))
            return cJSON_GetArrayItem(parent, (int)index);
    } else if (cJSON_IsObject(parent)) {
        child = tp_json_member(parent, segment);
        return child ? child : cJSON_AddObjectToObject(parent, segment);
    }
    tp_error_set(error, TP_FAULT_INPUT, "the scene has no %s \"%s\" there",
                 is_index(segment) ? "item" : "field", segment);
    return NULL;
}

bool tp_pointer_set(cJSON *root, const char *pointer, const cJSON *value, struct tp_error *error)
{
    char *segments = tp_format("%s", pointer + 1);
    cJSON *node = root;
    for (char *rest = segments; node && rest;) {
        char *segment = strsep(&rest, "/");
        unescape(segment);
        cJSON *parent = node;
        node = descend(parent, segment, error);
        if (node && !rest) {
            cJSON *copy = cJSON_Duplicate(value, true);
            free(copy->string);
            replace(parent, node, copy);
        } else if (node && cJSON_IsTrue(node)) { /* an effect that is on, with its defaults */
            node = replace(parent, node, cJSON_CreateObject());
        }
    }
    free(segments);
    if (!node)
        tp_error_prefix(error, "--vary %s", pointer);
    return node != NULL;
}
