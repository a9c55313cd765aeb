#include "harness/page.h"

#include <string.h>

/* "<" occurs only in strings, where its escape means the same and can't end the script. */
static void append_data(struct tp_buffer *page, const cJSON *data)
{
    char *json = cJSON_PrintUnformatted(data);
    const char *rest = json;
    for (const char *stop = NULL; (stop = strchr(rest, '<')); rest = stop + 1) {
        tp_buffer_append(page, rest, (size_t)(stop - rest));
        tp_buffer_printf(page, "\\u003c");
    }
    tp_buffer_append(page, rest, strlen(rest));
    free(json);
}

static const char *find_text(const struct tp_embedded_file *files, const char *name,
                             struct tp_error *error)
{
    for (const struct tp_embedded_file *file = files; file->name; file++) {
        if (strcmp(file->name, name) == 0)
            return file->text;
    }
    tp_error_set(error, TP_FAULT_INTERNAL, "%s is not built into this program", name);
    return NULL;
}

static bool append_part(struct tp_buffer *page, const struct tp_embedded_file *files,
                        const char *name, const cJSON *data, struct tp_error *error)
{
    if (strcmp(name, "data") == 0) {
        append_data(page, data);
        return true;
    }
    const char *text = find_text(files, name, error);
    if (text)
        tp_buffer_printf(page, "%s", text);
    return text;
}

bool tp_page_write(const char *path, const struct tp_embedded_file *files, const char *name,
                   const cJSON *data, struct tp_error *error)
{
    struct tp_buffer page = {0};
    const char *rest = find_text(files, name, error);
    bool filled = rest;
    while (filled) {
        const char *open = strstr(rest, "{{");
        const char *close = open ? strstr(open, "}}") : NULL;
        tp_buffer_append(&page, rest, close ? (size_t)(open - rest) : strlen(rest));
        if (!close)
            break;
        char *part = tp_format("%.*s", (int)(close - open - 2), open + 2);
        filled = append_part(&page, files, part, data, error);
        free(part);
        rest = close + 2;
    }
    bool written = filled && tp_file_write(path, tp_buffer_bytes(&page), error);
    tp_buffer_finish(&page);
    return written;
}
