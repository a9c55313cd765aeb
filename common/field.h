/* Field tables. A field is declared once, and its row gives the parsing, the default, the error
 * messages, the JSON Schema and the reference page. */
#pragma once

#include <stddef.h>

#include "common/digest.h"
#include "common/error.h"
#include "common/math.h"
#include "common/text.h"

/* sRGB with straight alpha, each from 0 to 1. */
struct tp_color {
    float r, g, b, a;
};

/* A file of the request, as the scene spells it. `text` is NULL where none is given. */
struct tp_path {
    const char *text;
};

struct tp_named_digest {
    const char *name;
    struct tp_digest digest;
};

/* Each of these has the layout of a TP_ARRAY, but its items belong to the parser's arena. */
struct tp_numbers {
    double *items;
    size_t count, room;
};

struct tp_names {
    const char **items;
    size_t count, room;
};

/* What a shader's uniform is set to. Only the shader can tell whether it fits. */
struct tp_value {
    struct tp_numbers numbers; /* of a list and all the lists in it; a colour gives four */
    const char *text;          /* if it is a string, which may be a colour too */
    bool is_boolean;
    bool is_color;
};

/* Sorted by name. */
struct tp_digest_map {
    struct tp_named_digest *items;
    size_t count, room;
};

const struct tp_digest *tp_digest_map_find(const struct tp_digest_map *map, const char *name);

enum tp_field_type {
    TP_FIELD_BOOL,
    TP_FIELD_INT,
    TP_FIELD_FLOAT,
    TP_FIELD_DOUBLE,
    TP_FIELD_SIZE, /* int[2] */
    TP_FIELD_VEC2,
    TP_FIELD_VEC3,
    TP_FIELD_COLOR,
    TP_FIELD_CHOICE, /* an enum, numbered as `choices` */
    TP_FIELD_TEXT,
    TP_FIELD_PATH,
    TP_FIELD_NUMBERS,
    TP_FIELD_NAMES,
    TP_FIELD_DIGESTS,
    TP_FIELD_VALUE,
    TP_FIELD_VERBATIM, /* any object, kept as its JSON text */
    TP_FIELD_OBJECT,
    TP_FIELD_LINK,   /* a pointer to an object, which is NULL unless one is given */
    TP_FIELD_TOGGLE, /* an object, or true or false; its struct starts with `bool enabled` */
    TP_FIELD_LIST,   /* a TP_ARRAY of objects */
    TP_FIELD_MAP,    /* the same, sorted by key; each starts with its key, a `const char *` */
};

struct tp_field {
    const char *name;
    size_t offset;
    const char *fallback; /* the default, as JSON; NULL leaves the member zero */
    const char *help;
    double min; /* of each number; for a list, of its length */
    double max;
    enum tp_field_type type;
    bool uniform; /* one number may stand for all of a vector's */
    bool nests;   /* a list's `max` is for all the lists that nest, together */
    size_t given; /* 1 + the offset of a bool that records the field's presence, or 0 */
    const char *const *choices;
    const struct tp_table *table;
};

enum {
    TP_MAX_FIELDS = 64 /* in a table */
};

struct tp_table {
    const char *name;
    size_t size;
    const struct tp_field *fields; /* ends with a row that has no name */
    /* Optional: the rules that span fields. Runs after the object is parsed. */
    bool (*check)(void *object, struct tp_error *error);
    /* Optional: the row that takes a value which is given in place of the object. */
    const struct tp_field *shorthand;
};

/* Rows describe members of the struct that TP_OWNER names at that point, and take the field's
 * name and type from the member. */
/* clang-format off */
#define TP_FIELD_TYPE(member) _Generic(((TP_OWNER *)0)->member, \
    bool: TP_FIELD_BOOL, int: TP_FIELD_INT, float: TP_FIELD_FLOAT, double: TP_FIELD_DOUBLE, \
    int *: TP_FIELD_SIZE, vec2s: TP_FIELD_VEC2, vec3s: TP_FIELD_VEC3, \
    struct tp_color: TP_FIELD_COLOR, unsigned: TP_FIELD_CHOICE, const char *: TP_FIELD_TEXT, \
    struct tp_path: TP_FIELD_PATH, struct tp_numbers: TP_FIELD_NUMBERS, \
    struct tp_names: TP_FIELD_NAMES, struct tp_digest_map: TP_FIELD_DIGESTS, \
    struct tp_value: TP_FIELD_VALUE)
#define TP_ROW(member, kind, default_json, ...) \
    {.name = #member, .type = (kind), .offset = offsetof(TP_OWNER, member), \
     .fallback = (default_json), .help = __VA_ARGS__}
#define TP_FIELD(member, default_json, ...) \
    TP_ROW(member, TP_FIELD_TYPE(member), default_json, __VA_ARGS__)
#define TP_OBJECT(member, of, ...) TP_ROW(member, TP_FIELD_OBJECT, NULL, __VA_ARGS__, .table = &(of))
#define TP_TOGGLE(member, of, default_json, ...) \
    TP_ROW(member, TP_FIELD_TOGGLE, default_json, __VA_ARGS__, .table = &(of))
#define TP_LIST(member, of, longest, ...) \
    TP_ROW(member, TP_FIELD_LIST, NULL, __VA_ARGS__, .max = (longest), .table = &(of))
#define TP_LINK(member, of, ...) TP_ROW(member, TP_FIELD_LINK, NULL, __VA_ARGS__, .table = &(of))
#define TP_MAP(member, of, longest, ...) \
    TP_ROW(member, TP_FIELD_MAP, NULL, __VA_ARGS__, .max = (longest), .table = &(of))
#define TP_RANGE(lowest, highest) .min = (lowest), .max = (highest)
#define TP_GIVEN(member) .given = (1 + offsetof(TP_OWNER, member))
#define TP_CHOICES(...) .choices = TP_NAMES(__VA_ARGS__)
#define TP_TABLE(title, rows, ...) \
    {.name = (title), .size = sizeof(TP_OWNER), .fields = (rows), .check = __VA_ARGS__}
/* clang-format on */

#define TP_METRES TP_RANGE(-1e5, 1e5)
#define TP_DEGREES TP_RANGE(-1e6, 1e6)
#define TP_SECONDS TP_RANGE(-1e9, 1e9)
#define TP_FRACTION TP_RANGE(0, 1)
#define TP_SEED TP_RANGE(0, INT32_MAX)

/* Owns what parsed objects point to. Zero is ready. */
struct tp_parser {
    struct tp_arena arena;
    struct tp_names paths; /* every path met so far */
    size_t nested_items;
};

void tp_parser_finish(struct tp_parser *parser);

/* Fills `object` with the table's defaults, then with what `json` gives. */
bool tp_parse(struct tp_parser *parser, const struct tp_table *table, const cJSON *json,
              void *object, struct tp_error *error);
/* Changes only the fields that `json` gives. */
bool tp_parse_over(struct tp_parser *parser, const struct tp_table *table, const cJSON *json,
                   void *object, struct tp_error *error);

/* The item of a TP_FIELD_MAP that has this key, or NULL. */
#define TP_MAP_FIND(map, key) \
    ((__typeof__(&*(map).items))tp_map_find((map).items, (map).count, sizeof(*(map).items), key))
void *tp_map_find(const void *items, size_t count, size_t size, const char *key);

/* What a field accepts, in words: "a number from 0 to 1". The caller frees it. */
char *tp_field_expectation(const struct tp_field *field);
/* How many numbers a vector field holds; 0 for any other. */
int tp_field_components(const struct tp_field *field);
