/* Strict JSON on top of cJSON, which by itself accepts bad UTF-8, trailing junk and NUL. */
#pragma once

#include <cjson/cJSON.h>

#include "common/buffer.h"
#include "common/error.h"

#define TP_JSON_EXTENSIONS "json", "jsonc"

enum {
    TP_MAX_JSON_DEPTH = 64
};

/* An error gives the line, the column and the likely cause. A byte order mark is skipped. */
cJSON *tp_json_parse(struct tp_bytes text, struct tp_error *error);
/* For what people type: scenes, suites and tiers. It takes comments and trailing commas too. */
cJSON *tp_json_parse_with_comments(struct tp_bytes text, struct tp_error *error);
/* The text of a member of the outermost object, if that is an object too and its key has no
 * escapes; or else zero. `text` must be one that tp_json_parse_with_comments takes. */
struct tp_bytes tp_json_locate_object(const char *text, const char *key);
/* At least as many as parsing would make, each of which takes some 80 bytes. */
size_t tp_json_count_values(struct tp_bytes text);
cJSON *tp_json_read_file(const char *path, struct tp_error *error);
/* Writes indented text, atomically. */
bool tp_json_write_file(const char *path, const cJSON *json, struct tp_error *error);

/* Members by exact key. One that is absent or of another type reads as NULL, "", 0 or false. */
cJSON *tp_json_member(const cJSON *object, const char *key);
const char *tp_json_text(const cJSON *object, const char *key);
double tp_json_number(const cJSON *object, const char *key);
int tp_json_integer(const cJSON *object, const char *key);
bool tp_json_flag(const cJSON *object, const char *key);
bool tp_json_list_has(const cJSON *list, const char *text);

/* The same, where the caller frees the text, or must tell a missing number from 0. */
char *tp_json_copy_text(const cJSON *object, const char *key);
double tp_json_number_or_nan(const cJSON *object, const char *key);

/* A string in which bytes that are not UTF-8 become "?", so that a reply is always valid. */
cJSON *tp_json_create_text(const char *text);
void tp_json_add_text(cJSON *object, const char *key, const char *text);
/* These add nothing for "" or NAN. */
void tp_json_add_known_text(cJSON *object, const char *key, const char *text);
void tp_json_add_known_number(cJSON *object, const char *key, double value);
/* Adds a number rounded to `decimals` places. */
void tp_json_add_rounded(cJSON *object, const char *key, double value, int decimals);
/* Adds or replaces a member, and takes over `value`. */
void tp_json_set(cJSON *object, const char *key, cJSON *value);

/* Adds a step to a JSON Pointer, and escapes it. */
void tp_pointer_append(struct tp_buffer *pointer, const char *key);
