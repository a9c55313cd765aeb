#include "harness/pointer.h"

#include <ctype.h>
#include <string.h>

#include "common/json.h"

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
    return node != NULL;
}
