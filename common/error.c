#include "common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/buffer.h"
#include "common/json.h"

static const struct {
    const char *code;
    int status;
    const char *title;
} faults[TP_FAULT_COUNT] = {
    [TP_FAULT_INTERNAL] = {"internal", 500, "Internal Server Error"},
    [TP_FAULT_INPUT] = {"bad-input", 400, "Bad Request"},
    [TP_FAULT_TOO_LARGE] = {"too-large", 413, "Content Too Large"},
    [TP_FAULT_MISSING_FILES] = {"missing-files", 409, "Conflict"},
    [TP_FAULT_NOT_FOUND] = {"not-found", 404, "Not Found"},
    [TP_FAULT_WRONG_METHOD] = {"wrong-method", 405, "Method Not Allowed"},
    [TP_FAULT_UNAUTHORIZED] = {"unauthorized", 401, "Unauthorized"},
    [TP_FAULT_FORBIDDEN] = {"forbidden", 403, "Forbidden"},
    [TP_FAULT_NO_DEVICE] = {"no-device", 422, "Unprocessable Content"},
    [TP_FAULT_BUSY] = {"busy", 429, "Too Many Requests"},
    [TP_FAULT_UNAVAILABLE] = {"unavailable", 503, "Service Unavailable"},
    [TP_FAULT_DEADLINE] = {"deadline", 504, "Gateway Timeout"},
    [TP_FAULT_CRASH] = {"worker-crashed", 502, "Bad Gateway"},
    [TP_FAULT_STORAGE] = {"storage", 507, "Insufficient Storage"},
};

void tp_error_set(struct tp_error *error, enum tp_fault fault, const char *format, ...)
{
    /* Built apart, since an argument may point into `error`. */
    struct tp_error fresh = {.fault = fault};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.detail, sizeof(fresh.detail), format, arguments);
    va_end(arguments);
    *error = fresh;
}

__attribute__((format(printf, 4, 0))) static void
prepend(char *text, size_t room, const char *separator, const char *format, va_list arguments)
{
    char *rest = tp_format("%s%s", separator, text);
    vsnprintf(text, room, format, arguments);
    size_t used = strlen(text);
    snprintf(text + used, room - used, "%s", rest);
    free(rest);
}

void tp_error_prefix(struct tp_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    prepend(error->detail, sizeof(error->detail), ": ", format, arguments);
    va_end(arguments);
}

void tp_error_locate(struct tp_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    prepend(error->pointer, sizeof(error->pointer), "", format, arguments);
    va_end(arguments);
}

void tp_error_locate_key(struct tp_error *error, const char *key)
{
    struct tp_buffer escaped = {0};
    for (; *key; key++) {
        if (*key == '~' || *key == '/')
            tp_buffer_append(&escaped, *key == '~' ? "~0" : "~1", 2);
        else
            tp_buffer_append(&escaped, key, 1);
    }
    tp_error_locate(error, "/%s", tp_buffer_text(&escaped));
    tp_buffer_finish(&escaped);
}

cJSON *tp_error_to_problem(const struct tp_error *error)
{
    cJSON *problem = cJSON_CreateObject();
    tp_json_add_text(problem, "type", "about:blank");
    tp_json_add_text(problem, "title", faults[error->fault].title);
    cJSON_AddNumberToObject(problem, "status", faults[error->fault].status);
    tp_json_add_text(problem, "code", faults[error->fault].code);
    tp_json_add_text(problem, "detail", error->detail);
    if (error->pointer[0])
        tp_json_add_text(problem, "pointer", error->pointer);
    if (error->line)
        cJSON_AddNumberToObject(problem, "line", error->line);
    if (error->column)
        cJSON_AddNumberToObject(problem, "column", error->column);
    return problem;
}

bool tp_error_from_problem(struct tp_error *error, const cJSON *problem)
{
    enum tp_fault fault = TP_FAULT_INTERNAL;
    bool known = false;
    for (int i = 0; i < TP_FAULT_COUNT; i++) {
        if (strcmp(faults[i].code, tp_json_text(problem, "code")) == 0) {
            fault = (enum tp_fault)i;
            known = true;
        }
    }
    tp_error_set(error, fault, "%s", tp_json_text(problem, "detail"));
    tp_error_locate(error, "%s", tp_json_text(problem, "pointer"));
    error->line = tp_json_integer(problem, "line");
    error->column = tp_json_integer(problem, "column");
    return known && tp_json_text(problem, "detail")[0];
}
