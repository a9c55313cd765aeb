#include "harness/report/report.h"

#include "common/file.h"
#include "harness/report/formats.h"

static const struct {
    const char *name;
    void (*format)(const struct tp_results *results, struct tp_buffer *text);
} text_reports[] = {
    {TP_JUNIT_REPORT, tp_junit_format},
    {TP_MARKDOWN_REPORT, tp_markdown_format},
};

bool tp_reports_write(const struct tp_results *results, const char *folder, struct tp_error *error)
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
