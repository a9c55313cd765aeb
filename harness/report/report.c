#include "harness/report/report.h"

#include <string.h>

#include "common/file.h"
#include "harness/report/formats.h"

static const struct {
    const char *name;
    void (*format)(const cJSON *results, struct tp_buffer *text);
} text_reports[] = {
    {"junit.xml", tp_junit_format},
    {"summary.md", tp_markdown_format},
};

bool tp_frame_has_status(const cJSON *frame, const char *status)
{
    return strcmp(tp_json_text(frame, "status"), status) == 0;
}

bool tp_frame_crosses_drivers(const cJSON *frame)
{
    const cJSON *golden = tp_json_member(frame, "golden");
    return tp_json_member(golden, "device") && !tp_json_flag(golden, "same_driver");
}

char *tp_driver_name(const cJSON *device)
{
    const char *arithmetic = tp_json_text(device, "arithmetic");
    return tp_format("%s, %s%s%s", tp_json_text(device, "renderer"),
                     tp_json_text(device, "version"), arithmetic[0] ? ", " : "", arithmetic);
}

bool tp_reports_write(const cJSON *results, const char *folder, struct tp_error *error)
{
    bool written = true;
    for (size_t i = 0; written && i < TP_COUNT(text_reports); i++) {
        struct tp_buffer text = {0};
        text_reports[i].format(results, &text);
        char *path = tp_format("%s/%s", folder, text_reports[i].name);
        written = tp_file_write(path, tp_buffer_bytes(&text), error);
        free(path);
        tp_buffer_finish(&text);
    }
    return written && tp_html_report_write(results, folder, error);
}
