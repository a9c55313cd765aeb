#include "harness/command.h"

#include <stdarg.h>
#include <string.h>

#include "common/json.h"
#include "harness/progress.h"

enum tp_exit tp_exit_for(const struct tp_error *error)
{
    switch (error->fault) {
    case TP_FAULT_INPUT:
    case TP_FAULT_TOO_LARGE:
    case TP_FAULT_MISSING_FILES:
    case TP_FAULT_STORAGE: /* the client reports a daemon's full disk as TP_FAULT_UNAVAILABLE */
        return TP_EXIT_USAGE;
    default:
        return TP_EXIT_FARM;
    }
}

enum tp_exit tp_complain(const struct tp_error *error)
{
    tp_progress_clear();
    fflush(stdout);
    fprintf(stderr, "tidepool: %s\n", error->detail);
    return tp_exit_for(error);
}

void tp_warn(const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    tp_progress_clear();
    fflush(stdout);
    fprintf(stderr, "warning: %s\n", text);
}

void tp_error_in_file(struct tp_error *error, const char *path)
{
    /* With a pointer, a line is one of a shader that the pointer leads to. A compiler's
     * message has it already. */
    char place[16];
    snprintf(place, sizeof(place), ":%d: ", error->line);
    if (error->pointer[0] && error->line && !strstr(error->detail, place))
        tp_error_prefix(error, "%s: %s, line %d", path, error->pointer, error->line);
    else if (error->pointer[0])
        tp_error_prefix(error, "%s: %s", path, error->pointer);
    else if (error->line && error->column)
        tp_error_prefix(error, "%s:%d:%d", path, error->line, error->column);
    else
        tp_error_prefix(error, "%s", path);
}

cJSON *tp_read_json(const struct tp_revision *revision, const char *path, struct tp_error *error)
{
    struct tp_buffer text = {0};
    if (!tp_revision_read(revision, path, &text, error))
        return NULL;
    cJSON *json = tp_json_parse_with_comments(tp_buffer_bytes(&text), error);
    if (!json)
        tp_error_in_file(error, path);
    tp_buffer_finish(&text);
    return json;
}

void tp_print_json(const cJSON *json)
{
    char *text = cJSON_Print(json);
    puts(text);
    free(text);
}
