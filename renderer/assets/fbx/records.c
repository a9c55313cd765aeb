#include "renderer/assets/fbx/records.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include <zlib.h>

enum {
    VERSION_AT = 23,
    RECORDS_AT = 27,
    FIRST_WIDE_VERSION = 7500,
    ARRAY_HEADER_BYTES = 12, /* its count, its encoding and its size */
    BEST_DEFLATE_RATIO = 1032,
    LONGEST_NUMBER = 64,
};

static const char *end_of(struct tp_bytes bytes)
{
    return (const char *)bytes.data + bytes.size;
}

static struct tp_bytes between(const char *start, const char *end)
{
    return (struct tp_bytes){start, (size_t)(end - start)};
}

static uint64_t load_unsigned(const char *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)(uint8_t)at[i] << 8 * i;
    return value;
}

bool tp_fbx_is(struct tp_bytes text, const char *word)
{
    return text.size == strlen(word) && tp_begins_with(text, word);
}

struct tp_fbx_record tp_fbx_root(struct tp_bytes file)
{
    struct tp_fbx_record root = {.body = file, .file = file.data};
    if (file.size >= RECORDS_AT && tp_begins_with(file, "Kaydara FBX Binary")) {
        root.word_size = load_unsigned(root.file + VERSION_AT, 4) >= FIRST_WIDE_VERSION ? 8 : 4;
        root.body = between(root.file + RECORDS_AT, end_of(file));
    }
    return root;
}

/* A header holds the record's end, the count and the size of its values, and its name's length. */
static bool take_binary_child(struct tp_fbx_record *parent, struct tp_fbx_record *child)
{
    const char *at = parent->body.data;
    size_t word = parent->word_size;
    size_t header = 3 * word + 1;
    if (parent->body.size < header)
        return false;
    uint64_t size = load_unsigned(at, word) - (size_t)(at - parent->file);
    uint64_t values = load_unsigned(at + 2 * word, word);
    size_t name = (uint8_t)at[3 * word];
    if (size > parent->body.size || values > size || header + name + values > size)
        return false;
    child->name = (struct tp_bytes){at + header, name};
    child->values = (struct tp_bytes){end_of(child->name), values};
    child->body = between(end_of(child->values), at + size);
    parent->body = between(at + size, end_of(parent->body));
    return true;
}

static const char *skip_past(const char *at, const char *end, char mark)
{
    const char *found = memchr(at, mark, (size_t)(end - at));
    return found ? found + 1 : end;
}

static bool is_gap(char letter)
{
    return letter == ',' || isspace((uint8_t)letter);
}

/* Takes a string with its quotes, a brace, a name with its colon, or a bare value. */
static struct tp_bytes take_token(struct tp_bytes *text)
{
    if (!text->size)
        return *text;
    const char *at = text->data;
    const char *end = end_of(*text);
    while (at < end && (is_gap(*at) || *at == ';'))
        at = *at == ';' ? skip_past(at, end, '\n') : at + 1;
    const char *start = at;
    if (at < end && *at == '"') {
        at = skip_past(at + 1, end, '"');
    } else if (at < end && (*at == '{' || *at == '}')) {
        at++;
    } else {
        while (at < end && !is_gap(*at) && *at != '{' && *at != '}' && *at++ != ':')
            continue;
    }
    *text = between(at, end);
    return between(start, at);
}

static bool is_name(struct tp_bytes token)
{
    return token.size && end_of(token)[-1] == ':';
}

/* `text` starts just inside a brace, and is left just past its partner. */
static struct tp_bytes take_block(struct tp_bytes *text)
{
    const char *start = text->data;
    const char *end = end_of(*text);
    const char *at = start;
    for (size_t depth = 1; at < end;) {
        depth += (size_t)(*at == '{') - (*at == '}');
        if (!depth)
            break;
        at = *at == '"' || *at == ';' ? skip_past(at + 1, end, *at == '"' ? '"' : '\n') : at + 1;
    }
    *text = between(at + (at < end), end);
    return between(start, at);
}

static bool take_text_child(struct tp_fbx_record *parent, struct tp_fbx_record *child)
{
    struct tp_bytes token = take_token(&parent->body);
    if (!is_name(token))
        return false;
    child->name = (struct tp_bytes){token.data, token.size - 1};
    const char *values = parent->body.data;
    struct tp_bytes rest = parent->body;
    for (token = take_token(&rest); token.size && !is_name(token) && !tp_fbx_is(token, "{");
         token = take_token(&rest))
        parent->body = rest;
    child->values = between(values, parent->body.data);
    if (tp_fbx_is(token, "{")) {
        child->body = take_block(&rest);
        parent->body = rest;
    }
    return true;
}

bool tp_fbx_take_child(struct tp_fbx_record *parent, struct tp_fbx_record *child)
{
    *child = (struct tp_fbx_record){.file = parent->file, .word_size = parent->word_size};
    return parent->word_size ? take_binary_child(parent, child) : take_text_child(parent, child);
}

struct tp_fbx_record tp_fbx_child(struct tp_fbx_record parent, const char *name)
{
    struct tp_fbx_record child;
    while (tp_fbx_take_child(&parent, &child)) {
        if (tp_fbx_is(child.name, name))
            return child;
    }
    return (struct tp_fbx_record){0};
}

/* 0 for a type that is no number. */
static size_t size_of_type(int type)
{
    switch (type) {
    case 'B':
    case 'C':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'L':
    case 'D':
        return 8;
    default:
        return 0;
    }
}

static struct tp_fbx_value load_number(const char *at, int type)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } loaded = {load_unsigned(at, size_of_type(type))};
    if (type == 'F' || type == 'D')
        return (struct tp_fbx_value){.number = type == 'F' ? (double)loaded.narrow : loaded.wide};
    int64_t integer = type == 'I'   ? (int32_t)loaded.bits
                      : type == 'Y' ? (int16_t)loaded.bits
                                    : (int64_t)loaded.bits;
    return (struct tp_fbx_value){integer, (double)integer};
}

static bool take_binary_value(struct tp_bytes *values, struct tp_fbx_value *value)
{
    const char *at = values->data;
    char type = *at++;
    size_t left = values->size - 1;
    size_t size = size_of_type(type);
    if (type == 'S' || type == 'R')
        size = left < 4 ? 0 : 4 + load_unsigned(at, 4);
    if (!size || size > left)
        return false;
    if (size_of_type(type))
        *value = load_number(at, type);
    else
        value->text = (struct tp_bytes){at + 4, size - 4};
    *values = between(at + size, end_of(*values));
    return true;
}

bool tp_fbx_take_value(struct tp_fbx_record *record, struct tp_fbx_value *value)
{
    *value = (struct tp_fbx_value){0};
    if (record->word_size)
        return record->values.size && take_binary_value(&record->values, value);
    struct tp_bytes token = take_token(&record->values);
    if (token.size >= 2 && tp_begins_with(token, "\"")) {
        value->text = (struct tp_bytes){(const char *)token.data + 1, token.size - 2};
    } else if (token.size) {
        char digits[LONGEST_NUMBER] = {0};
        memcpy(digits, token.data, MIN(token.size, sizeof(digits) - 1));
        value->integer =
            digits[0] == '-' ? strtoll(digits, NULL, 10) : (int64_t)strtoull(digits, NULL, 10);
        value->number = strtod(digits, NULL);
    }
    return token.size;
}

struct tp_fbx_value tp_fbx_value(struct tp_fbx_record record, int index)
{
    struct tp_fbx_value value;
    while (tp_fbx_take_value(&record, &value) && index--)
        continue;
    return value;
}

static struct tp_fbx_array load_array(struct tp_bytes values, size_t most)
{
    struct tp_fbx_array array = {0};
    if (values.size < 1 + ARRAY_HEADER_BYTES)
        return array;
    const char *at = values.data;
    int type = toupper((uint8_t)*at++);
    size_t count = load_unsigned(at, 4);
    bool deflated = load_unsigned(at + 4, 4);
    size_t stored = load_unsigned(at + 8, 4);
    uLongf size = count * size_of_type(type);
    if (count > most || !size || stored > values.size - 1 - ARRAY_HEADER_BYTES ||
        size > stored * (deflated ? BEST_DEFLATE_RATIO : 1))
        return array;
    at += ARRAY_HEADER_BYTES;
    char *plain = deflated ? tp_alloc(size, 1) : NULL;
    if (!deflated || uncompress((Bytef *)plain, &size, (const Bytef *)at, stored) == Z_OK) {
        for (size_t i = 0; i < count; i++)
            TP_PUSH(array,
                    load_number((deflated ? plain : at) + i * size_of_type(type), type).number);
    }
    free(plain);
    return array;
}

struct tp_fbx_array tp_fbx_array(struct tp_fbx_record parent, const char *name, size_t most)
{
    struct tp_fbx_record record = tp_fbx_child(parent, name);
    if (record.word_size)
        return load_array(record.values, most);
    struct tp_fbx_array array = {0};
    struct tp_fbx_value value;
    record = tp_fbx_child(record, "a");
    while (array.count <= most && tp_fbx_take_value(&record, &value))
        TP_PUSH(array, value.number);
    array.count = array.count <= most ? array.count : 0;
    return array;
}
