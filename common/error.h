/* What went wrong, for a person and for a program. A function that can fail takes a tp_error last,
 * and returns false or NULL after filling it. */
#pragma once

#include <stdbool.h>

#include <cjson/cJSON.h>

#include "common/memory.h"

enum tp_fault {
    TP_FAULT_INTERNAL,
    TP_FAULT_INPUT,
    TP_FAULT_TOO_LARGE,
    TP_FAULT_MISSING_FILES,
    TP_FAULT_NOT_FOUND,
    TP_FAULT_WRONG_METHOD,
    TP_FAULT_UNAUTHORIZED,
    TP_FAULT_FORBIDDEN,
    TP_FAULT_NO_DEVICE, /* no such device, or it cannot meet the tier */
    TP_FAULT_BUSY,
    TP_FAULT_UNAVAILABLE,
    TP_FAULT_DEADLINE,
    TP_FAULT_CRASH,
    TP_FAULT_STORAGE,
    TP_FAULT_COUNT,
};

struct tp_error {
    enum tp_fault fault;
    char detail[2048];
    char pointer[256]; /* a JSON Pointer into the input, or empty */
    int line;          /* from 1, or 0 if unknown */
    int column;
};

void tp_error_set(struct tp_error *error, enum tp_fault fault, const char *format, ...)
    TP_PRINTF(3);
/* Puts "context: " before the detail. */
void tp_error_prefix(struct tp_error *error, const char *format, ...) TP_PRINTF(2);
/* Puts segments before the pointer, so that each caller adds the part that it knows. */
void tp_error_locate(struct tp_error *error, const char *format, ...) TP_PRINTF(2);
/* The same for one key, which it escapes. */
void tp_error_locate_key(struct tp_error *error, const char *key);

#define TP_FAIL(error, ...) (tp_error_set(error, __VA_ARGS__), false)
#define TP_REJECT(error, ...) TP_FAIL(error, TP_FAULT_INPUT, __VA_ARGS__)
#define TP_REJECT_AT(error, pointer, ...) \
    (tp_error_set(error, TP_FAULT_INPUT, __VA_ARGS__), tp_error_locate(error, pointer), false)

/* Errors travel between processes as RFC 9457 problems. */
cJSON *tp_error_to_problem(const struct tp_error *error);
/* Returns whether it is one of a daemon's problems. */
bool tp_error_from_problem(struct tp_error *error, const cJSON *problem);
