#include "harness/lab/variation.h"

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
