#include "harness/markup.h"

#include <string.h>
#include <sys/param.h>

#include "common/text.h"

enum {
    MAX_CELL_BYTES = 300
};

void tp_markdown_fence(struct tp_buffer *out, const char *text, size_t shortest)
{
    size_t length = shortest;
    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        length = MAX(length, strspn(text, "`") + 1);
    memset(tp_buffer_extend(out, length), '`', length);
}

void tp_markdown_code(struct tp_buffer *out, const char *whole, bool in_table)
{
    size_t length = tp_utf8_span((struct tp_bytes){whole, strnlen(whole, MAX_CELL_BYTES)});
    if (!length)
        return;
    char *text = tp_format("%.*s%s", (int)length, whole, whole[length] ? "..." : "");
    const char *padding = strchr(text, '`') ? " " : "";
    tp_markdown_fence(out, text, 1);
    tp_buffer_printf(out, "%s", padding);
    for (const char *next = text; *next; next++) {
        if (in_table && *next == '|')
            tp_buffer_printf(out, "\\");
        tp_buffer_append(out, (unsigned char)*next < ' ' ? " " : next, 1);
    }
    tp_buffer_printf(out, "%s", padding);
    tp_markdown_fence(out, text, 1);
    free(text);
}

static bool is_noncharacter(const char *text)
{
    return tp_starts_with(text, "\xef\xbf\xbe") || tp_starts_with(text, "\xef\xbf\xbf");
}

void tp_xml_text(struct tp_buffer *xml, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"\t\n\r", *text)) {
            tp_buffer_printf(xml, "&#%d;", *text);
        } else if (is_noncharacter(text)) {
            tp_buffer_append(xml, "?", 1);
            text += 2;
        } else {
            tp_buffer_append(xml, (unsigned char)*text < ' ' ? "?" : text, 1);
        }
    }
}

void tp_xml_attribute(struct tp_buffer *xml, const char *name, const char *value)
{
    tp_buffer_printf(xml, " %s=\"", name);
    tp_xml_text(xml, value);
    tp_buffer_printf(xml, "\"");
}

static void open_suite(struct tp_buffer *xml, const char *start,
                       const struct tp_junit_totals *totals)
{
    tp_buffer_printf(xml, "%s", start);
    tp_xml_attribute(xml, "name", totals->name);
    tp_buffer_printf(xml, " tests=\"%zu\" failures=\"%d\" errors=\"%d\"", totals->tests,
                     totals->failures, totals->errors);
    if (totals->seconds > 0)
        tp_buffer_printf(xml, " time=\"%.3f\"", totals->seconds);
    tp_buffer_printf(xml, ">\n");
}

void tp_junit_open(struct tp_buffer *xml, const struct tp_junit_totals *totals)
{
    tp_buffer_printf(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_suite(xml, "<testsuites", totals);
    open_suite(xml, "  <testsuite", totals);
}

void tp_junit_close(struct tp_buffer *xml)
{
    tp_buffer_printf(xml, "  </testsuite>\n</testsuites>\n");
}
