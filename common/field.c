#include "common/field.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_PATH_LENGTH = 1000,
    QUOTED_LENGTH = 60
};

/* One JSON value on its way into one member. */
struct slot {
    struct tp_parser *parser;
    const struct tp_field *field;
    const cJSON *json;
    void *member;
};

void tp_parser_finish(struct tp_parser *parser)
{
    tp_arena_finish(&parser->arena);
    free(parser->paths.items);
    *parser = (struct tp_parser){0};
}

int tp_field_components(const struct tp_field *field)
{
    if (field->type == TP_FIELD_VEC3)
        return 3;
    return field->type == TP_FIELD_VEC2 || field->type == TP_FIELD_SIZE ? 2 : 0;
}

char *tp_field_expectation(const struct tp_field *field)
{
    static const char *const phrases[] = {
        [TP_FIELD_BOOL] = "true or false",
        [TP_FIELD_INT] = "a whole number",
        [TP_FIELD_FLOAT] = "a number",
        [TP_FIELD_DOUBLE] = "a number",
        [TP_FIELD_SIZE] = "2 whole numbers",
        [TP_FIELD_VEC2] = "2 numbers",
        [TP_FIELD_VEC3] = "3 numbers",
        [TP_FIELD_COLOR] = "a colour, \"#rrggbb\" or \"#rrggbbaa\"",
        [TP_FIELD_CHOICE] = "one of",
        [TP_FIELD_TEXT] = "a string",
        [TP_FIELD_PATH] = "a file's path",
        [TP_FIELD_NUMBERS] = "a list of numbers",
        [TP_FIELD_NAMES] = "a list of strings",
        [TP_FIELD_DIGESTS] = "an object that gives each file's SHA-256 in hex",
        [TP_FIELD_VALUE] = "a number, true or false, a colour, a list of one of those, or a string",
        [TP_FIELD_VERBATIM] = "an object",
        [TP_FIELD_OBJECT] = "an object",
        [TP_FIELD_LINK] = "an object",
        [TP_FIELD_MAP] = "an object",
        [TP_FIELD_TOGGLE] = "an object, true or false",
        [TP_FIELD_LIST] = "a list of objects",
    };
    struct tp_buffer text = {0};
    tp_buffer_printf(&text, "%s", phrases[field->type]);
    for (size_t i = 0; field->choices && field->choices[i]; i++)
        tp_buffer_printf(&text, "%s \"%s\"", i ? "," : "", field->choices[i]);
    if (field->type == TP_FIELD_LIST)
        tp_buffer_printf(&text, ", at most %.0f", field->max);
    else if (field->min < field->max)
        tp_buffer_printf(&text, " from %.10g to %.10g", field->min, field->max);
    if (field->uniform)
        tp_buffer_printf(&text, ", or one for all");
    return text.data;
}

static bool reject_value(const cJSON *json, const char *expected, struct tp_error *error)
{
    bool overflowed = cJSON_IsNumber(json) && isinf(json->valuedouble);
    char *found = overflowed ? tp_format("a number too large") : cJSON_PrintUnformatted(json);
    tp_error_set(error, TP_FAULT_INPUT, "expected %s, but found %.*s%s", expected, QUOTED_LENGTH,
                 found, strlen(found) > QUOTED_LENGTH ? "..." : "");
    free(found);
    return false;
}

static bool mismatch(const struct slot *slot, struct tp_error *error)
{
    char *expected = tp_field_expectation(slot->field);
    reject_value(slot->json, expected, error);
    free(expected);
    return false;
}

static const char *keep_text(const struct slot *slot, const char *text)
{
    return tp_arena_adopt(&slot->parser->arena, tp_format("%s", text));
}

/* Stores `json` as the member's `index`th number, if it is one that the field accepts. */
static bool store_number(const struct tp_field *field, const cJSON *json, void *numbers, int index)
{
    double value = cJSON_GetNumberValue(json);
    if (!(value >= field->min && value <= field->max))
        return false;
    if (field->type == TP_FIELD_INT || field->type == TP_FIELD_SIZE) {
        ((int *)numbers)[index] = (int)value;
        return value == floor(value);
    }
    if (field->type == TP_FIELD_DOUBLE || field->type == TP_FIELD_NUMBERS)
        ((double *)numbers)[index] = value;
    else
        ((float *)numbers)[index] = (float)value;
    return true;
}

static bool store_numbers(const struct slot *slot, void *numbers, struct tp_error *error)
{
    int index = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, slot->json) {
        if (!store_number(slot->field, item, numbers, index)) {
            mismatch(slot, error);
            tp_error_locate(error, "/%d", index);
            return false;
        }
        index++;
    }
    return true;
}

static bool parse_bool(const struct slot *slot, struct tp_error *error)
{
    *(bool *)slot->member = cJSON_IsTrue(slot->json);
    return cJSON_IsBool(slot->json) || mismatch(slot, error);
}

static bool parse_number(const struct slot *slot, struct tp_error *error)
{
    return store_number(slot->field, slot->json, slot->member, 0) || mismatch(slot, error);
}

static bool parse_vector(const struct slot *slot, struct tp_error *error)
{
    int components = tp_field_components(slot->field);
    if (cJSON_IsArray(slot->json) && cJSON_GetArraySize(slot->json) == components)
        return store_numbers(slot, slot->member, error);
    for (int i = 0; i < components; i++) {
        if (!slot->field->uniform || !store_number(slot->field, slot->json, slot->member, i))
            return mismatch(slot, error);
    }
    return true;
}

static bool read_color(const cJSON *json, struct tp_color *color)
{
    const char *text = cJSON_GetStringValue(json);
    size_t digits = text && text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[1 + digits])
        return false;
    unsigned long bits = strtoul(text + 1, NULL, 16);
    if (digits == 6)
        bits = bits << 8 | 0xff;
    *color = (struct tp_color){(float)(bits >> 24) / 255, (float)(bits >> 16 & 0xff) / 255,
                               (float)(bits >> 8 & 0xff) / 255, (float)(bits & 0xff) / 255};
    return true;
}

static bool parse_color(const struct slot *slot, struct tp_error *error)
{
    return read_color(slot->json, slot->member) || mismatch(slot, error);
}

/* False if it holds anything but numbers, booleans or colours, or mixes those. */
static bool flatten(const cJSON *json, struct tp_value *value)
{
    if (cJSON_IsArray(json)) {
        const cJSON *item = json->child;
        while (item && flatten(item, value))
            item = item->next;
        return json->child && !item;
    }
    struct tp_color color;
    bool is_color = read_color(json, &color);
    bool is_boolean = cJSON_IsBool(json);
    if (value->numbers.count && (value->is_color != is_color || value->is_boolean != is_boolean))
        return false;
    value->is_color = is_color;
    value->is_boolean = is_boolean;
    if (is_color) {
        const float channels[] = {color.r, color.g, color.b, color.a};
        for (size_t i = 0; i < TP_COUNT(channels); i++)
            TP_PUSH(value->numbers, (double)channels[i]);
        return true;
    }
    double number = is_boolean ? cJSON_IsTrue(json) : cJSON_GetNumberValue(json);
    if (!(fabs(number) <= (double)FLT_MAX))
        return false;
    TP_PUSH(value->numbers, number);
    return true;
}

static bool parse_value(const struct slot *slot, struct tp_error *error)
{
    struct tp_value *value = slot->member;
    *value = (struct tp_value){0};
    bool is_flat = flatten(slot->json, value);
    tp_arena_adopt(&slot->parser->arena, value->numbers.items);
    if (cJSON_IsString(slot->json) && slot->json->valuestring[0] &&
        strlen(slot->json->valuestring) <= MAX_PATH_LENGTH)
        value->text = keep_text(slot, slot->json->valuestring);
    return is_flat || value->text || mismatch(slot, error);
}

static bool parse_choice(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsString(slot->json))
        return mismatch(slot, error);
    int index = tp_name_index(slot->field->choices, slot->json->valuestring);
    if (index < 0) {
        tp_reject_name(error, slot->field->name, slot->json->valuestring, slot->field->choices);
        return false;
    }
    *(unsigned *)slot->member = (unsigned)index;
    return true;
}

static bool parse_text(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsString(slot->json))
        return mismatch(slot, error);
    *(const char **)slot->member = keep_text(slot, slot->json->valuestring);
    return true;
}

static bool parse_verbatim(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsObject(slot->json))
        return mismatch(slot, error);
    *(const char **)slot->member =
        tp_arena_adopt(&slot->parser->arena, cJSON_PrintUnformatted(slot->json));
    return true;
}

static bool parse_path(const struct slot *slot, struct tp_error *error)
{
    const char *text = cJSON_GetStringValue(slot->json);
    if (!text || !text[0] || strlen(text) > MAX_PATH_LENGTH)
        return mismatch(slot, error);
    if (strstr(text, "://"))
        return TP_REJECT(error, "expected a file's path; tidepool does not fetch URLs");
    static const char controls[] = "\b\f\n\r\t";
    static const char letters[] = "bfnrt";
    const char *control = strpbrk(text, controls);
    if (control) {
        return TP_REJECT(error,
                         "JSON reads the \\%c in this path as a control character; write a "
                         "backslash as \\\\, or use /",
                         letters[strchr(controls, *control) - controls]);
    }
    struct tp_path *path = slot->member;
    path->text = keep_text(slot, text);
    TP_PUSH(slot->parser->paths, path->text);
    return true;
}

/* Gives an array member room for each child of the JSON value, and returns its items. */
static void *allocate_items(const struct slot *slot, size_t item_size)
{
    TP_ARRAY(void) array = {.count = (size_t)cJSON_GetArraySize(slot->json)};
    array.items = tp_arena_alloc(&slot->parser->arena, array.count, item_size);
    memcpy(slot->member, &array, sizeof(array));
    return array.items;
}

static bool parse_numbers(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsArray(slot->json))
        return mismatch(slot, error);
    return store_numbers(slot, allocate_items(slot, sizeof(double)), error);
}

static bool parse_names(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsArray(slot->json))
        return mismatch(slot, error);
    const char **names = allocate_items(slot, sizeof(*names));
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, slot->json) {
        if (!cJSON_IsString(item))
            return mismatch(slot, error);
        *names++ = keep_text(slot, item->valuestring);
    }
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct tp_named_digest *)a)->name,
                  ((const struct tp_named_digest *)b)->name);
}

static bool parse_digests(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsObject(slot->json))
        return mismatch(slot, error);
    struct tp_named_digest *entry = allocate_items(slot, sizeof(*entry));
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, slot->json) {
        if (!cJSON_IsString(item) || !tp_digest_parse(item->valuestring, &entry->digest)) {
            reject_value(item, "a SHA-256 as 64 hex digits", error);
            tp_error_locate_key(error, item->string);
            return false;
        }
        entry->name = tp_arena_adopt(&slot->parser->arena, tp_path_normalize(item->string));
        entry++;
    }
    struct tp_digest_map *map = slot->member;
    TP_SORT(*map, by_name);
    for (size_t i = 1; i < map->count; i++) {
        if (by_name(&map->items[i - 1], &map->items[i]) == 0 &&
            !tp_digest_equal(&map->items[i - 1].digest, &map->items[i].digest))
            return TP_REJECT(error, "%s is given twice, with two hashes", map->items[i].name);
    }
    return true;
}

const struct tp_digest *tp_digest_map_find(const struct tp_digest_map *map, const char *name)
{
    if (!map->count)
        return NULL;
    char *normal = tp_path_normalize(name);
    const struct tp_named_digest *entry = bsearch(&(struct tp_named_digest){.name = normal},
                                                  map->items, map->count, sizeof(*entry), by_name);
    free(normal);
    return entry ? &entry->digest : NULL;
}

static bool parse_object(const struct slot *slot, struct tp_error *error)
{
    return tp_parse_over(slot->parser, slot->field->table, slot->json, slot->member, error);
}

static bool parse_toggle(const struct slot *slot, struct tp_error *error)
{
    *(bool *)slot->member = !cJSON_IsFalse(slot->json);
    if (cJSON_IsObject(slot->json) || (slot->field->table->shorthand && cJSON_IsString(slot->json)))
        return parse_object(slot, error);
    return cJSON_IsBool(slot->json) || mismatch(slot, error);
}

static void fill_defaults(struct tp_parser *parser, const struct tp_table *table, void *object);

static bool parse_link(const struct slot *slot, struct tp_error *error)
{
    const struct tp_table *table = slot->field->table;
    void *object = *(void **)slot->member = tp_arena_alloc(&slot->parser->arena, 1, table->size);
    return tp_parse(slot->parser, table, slot->json, object, error);
}

/* Of a list or a map. */
static bool parse_items(const struct slot *slot, struct tp_error *error)
{
    size_t count = (size_t)cJSON_GetArraySize(slot->json);
    size_t total = slot->field->nests ? slot->parser->nested_items += count : count;
    if ((double)total > slot->field->max) {
        return TP_REJECT(error, "%zu items%s, over the limit of %.0f", total,
                         total > count ? " with those of other groups" : "", slot->field->max);
    }

    const struct tp_table *table = slot->field->table;
    char *items = allocate_items(slot, table->size);
    if (count)
        fill_defaults(slot->parser, table, items);
    for (size_t i = 1; i < count; i++)
        memcpy(items + i * table->size, items, table->size);

    size_t index = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, slot->json) {
        void *object = items + index * table->size;
        if (item->string)
            *(const char **)object = keep_text(slot, item->string);
        if (!tp_parse_over(slot->parser, table, item, object, error)) {
            if (item->string)
                tp_error_locate_key(error, item->string);
            else
                tp_error_locate(error, "/%zu", index);
            return false;
        }
        index++;
    }
    return true;
}

static bool parse_list(const struct slot *slot, struct tp_error *error)
{
    return cJSON_IsArray(slot->json) ? parse_items(slot, error) : mismatch(slot, error);
}

static int by_key(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool parse_map(const struct slot *slot, struct tp_error *error)
{
    if (!cJSON_IsObject(slot->json))
        return mismatch(slot, error);
    if (!parse_items(slot, error))
        return false;
    TP_ARRAY(char) map;
    memcpy(&map, slot->member, sizeof(map));
    size_t size = slot->field->table->size;
    qsort(map.items, map.count, size, by_key);
    for (size_t i = 1; i < map.count; i++) {
        const void *item = map.items + i * size;
        if (by_key(map.items + (i - 1) * size, item) == 0)
            return TP_REJECT(error, "\"%s\" is given twice", *(const char *const *)item);
    }
    return true;
}

void *tp_map_find(const void *items, size_t count, size_t size, const char *key)
{
    return count ? bsearch(&key, items, count, size, by_key) : NULL;
}

static bool (*const parsers[])(const struct slot *, struct tp_error *) = {
    [TP_FIELD_BOOL] = parse_bool,         [TP_FIELD_INT] = parse_number,
    [TP_FIELD_FLOAT] = parse_number,      [TP_FIELD_DOUBLE] = parse_number,
    [TP_FIELD_SIZE] = parse_vector,       [TP_FIELD_VEC2] = parse_vector,
    [TP_FIELD_VEC3] = parse_vector,       [TP_FIELD_COLOR] = parse_color,
    [TP_FIELD_CHOICE] = parse_choice,     [TP_FIELD_TEXT] = parse_text,
    [TP_FIELD_PATH] = parse_path,         [TP_FIELD_NUMBERS] = parse_numbers,
    [TP_FIELD_NAMES] = parse_names,       [TP_FIELD_DIGESTS] = parse_digests,
    [TP_FIELD_OBJECT] = parse_object,     [TP_FIELD_TOGGLE] = parse_toggle,
    [TP_FIELD_LIST] = parse_list,         [TP_FIELD_MAP] = parse_map,
    [TP_FIELD_LINK] = parse_link,         [TP_FIELD_VALUE] = parse_value,
    [TP_FIELD_VERBATIM] = parse_verbatim,
};

static void fill_defaults(struct tp_parser *parser, const struct tp_table *table, void *object)
{
    memset(object, 0, table->size);
    for (const struct tp_field *field = table->fields; field->name; field++) {
        void *member = (char *)object + field->offset;
        if (field->type == TP_FIELD_OBJECT || field->type == TP_FIELD_TOGGLE)
            fill_defaults(parser, field->table, member);
        if (!field->fallback)
            continue;
        cJSON *json = cJSON_Parse(field->fallback);
        struct tp_error error;
        if (!parsers[field->type](&(struct slot){parser, field, json, member}, &error)) {
            fprintf(stderr, "bad default for %s: %s\n", field->name, error.detail);
            abort();
        }
        cJSON_Delete(json);
    }
}

static const struct tp_field *find_field(const struct tp_table *table, const char *name,
                                         struct tp_error *error)
{
    const char *names[TP_MAX_FIELDS + 1];
    size_t count = 0;
    for (const struct tp_field *field = table->fields; field->name; field++) {
        if (strcmp(field->name, name) == 0)
            return field;
        names[count++] = field->name;
    }
    names[count] = NULL;
    tp_reject_name(error, "field", name, names);
    return NULL;
}

bool tp_parse_over(struct tp_parser *parser, const struct tp_table *table, const cJSON *json,
                   void *object, struct tp_error *error)
{
    const struct tp_field *shorthand = table->shorthand;
    if (shorthand && !cJSON_IsObject(json) &&
        (cJSON_IsString(json) || shorthand->type == TP_FIELD_VALUE))
        return parsers[shorthand->type](
            &(struct slot){parser, shorthand, json, (char *)object + shorthand->offset}, error);
    if (!cJSON_IsObject(json))
        return reject_value(json, shorthand ? "an object or a string" : "an object", error);
    bool seen[TP_MAX_FIELDS] = {0};
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, json) {
        const struct tp_field *field = find_field(table, item->string, error);
        bool parsed =
            field &&
            (!seen[field - table->fields] || TP_REJECT(error, "this field is given twice")) &&
            parsers[field->type](
                &(struct slot){parser, field, item, (char *)object + field->offset}, error);
        if (!parsed) {
            tp_error_locate_key(error, item->string);
            return false;
        }
        seen[field - table->fields] = true;
        if (field->given)
            *((bool *)object + field->given - 1) = true;
    }
    return !table->check || table->check(object, error);
}

bool tp_parse(struct tp_parser *parser, const struct tp_table *table, const cJSON *json,
              void *object, struct tp_error *error)
{
    fill_defaults(parser, table, object);
    return tp_parse_over(parser, table, json, object, error);
}
