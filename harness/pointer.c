#include "harness/pointer.h"

#include <ctype.h>
#include <string.h>

#include "common/json.h"
#include "common/text.h"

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

struct edit {
    const cJSON *value;
    struct tp_error *error;
};

struct matches {
    TP_ARRAY(struct match {
        cJSON *list;
        cJSON *item;
    })
    found;
    struct tp_strings names;
};

/* The children of what matches are left to it. */
static void find_named(cJSON *list, const char *pattern, struct matches *matches)
{
    enum {
        MOST_NAMES = 2000
    };
    cJSON *item = NULL;
    cJSON_ArrayForEach (item, list) {
        const char *name = tp_json_text(item, "name");
        if (*name && tp_name_matches(pattern, name)) {
            TP_PUSH(matches->found, (struct match){list, item});
            continue;
        }
        if (*name && matches->names.count < MOST_NAMES)
            tp_strings_add(&matches->names, "%s", name);
        if (cJSON_IsArray(tp_json_member(item, "children")))
            find_named(tp_json_member(item, "children"), pattern, matches);
    }
}

static bool set_within(const struct edit *edit, cJSON *parent, const char *pointer);

/* `rest` is what is left of the pointer. */
static bool set_at(const struct edit *edit, cJSON *parent, cJSON *node, const char *rest)
{
    if (!*rest) {
        cJSON *copy = cJSON_Duplicate(edit->value, true);
        free(copy->string);
        replace(parent, node, copy);
        return true;
    }
    if (cJSON_IsTrue(node)) /* an effect that is on, with its defaults */
        node = replace(parent, node, cJSON_CreateObject());
    return set_within(edit, node, rest);
}

static bool set_named(const struct edit *edit, cJSON *list, const char *pattern, const char *rest)
{
    struct matches matches = {0};
    find_named(list, pattern, &matches);
    bool set = matches.found.count;
    TP_EACH (match, matches.found)
        set = set && set_at(edit, match->list, match->item, rest);
    if (!matches.found.count && matches.names.count) {
        TP_PUSH(matches.names, NULL);
        tp_reject_name(edit->error, "name", pattern, (const char *const *)matches.names.items);
    } else if (!matches.found.count) {
        tp_error_set(edit->error, TP_FAULT_INPUT, "the scene has no item named \"%s\" there",
                     pattern);
    }
    free(matches.found.items);
    tp_strings_finish(&matches.names);
    return set;
}

static bool set_within(const struct edit *edit, cJSON *parent, const char *pointer)
{
    const char *rest = pointer + 1 + strcspn(pointer + 1, "/");
    char *segment = tp_format("%.*s", (int)(rest - pointer - 1), pointer + 1);
    unescape(segment);
    bool set = false;
    if (cJSON_IsArray(parent) && !is_index(segment)) {
        set = set_named(edit, parent, segment, rest);
    } else {
        cJSON *node = descend(parent, segment, edit->error);
        set = node && set_at(edit, parent, node, rest);
    }
    free(segment);
    return set;
}

bool tp_pointer_set(cJSON *root, const char *pointer, const cJSON *value, struct tp_error *error)
{
    size_t depth = 0;
    for (const char *at = pointer; *at; at++)
        depth += *at == '/';
    if (*pointer != '/' || depth > TP_MAX_JSON_DEPTH)
        return TP_REJECT(error, "a pointer has from 1 to %d steps, each after a /",
                         TP_MAX_JSON_DEPTH);
    return set_within(&(struct edit){value, error}, root, pointer);
}
