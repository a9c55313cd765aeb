/* junit.xml: a test case for each frame, classed by tier. */
#include <string.h>

#include "common/text.h"
#include "harness/report/formats.h"

static bool is_noncharacter(const char *text)
{
    return tp_starts_with(text, "\xef\xbf\xbe") || tp_starts_with(text, "\xef\xbf\xbf");
}

/* Escapes for an attribute or for content. What XML can't hold at all becomes "?". */
static void append_text(struct tp_buffer *xml, const char *text)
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

static void append_attribute(struct tp_buffer *xml, const char *name, const char *value)
{
    tp_buffer_printf(xml, " %s=\"", name);
    append_text(xml, value);
    tp_buffer_printf(xml, "\"");
}

static void append_line(struct tp_buffer *xml, const char *label, const char *text)
{
    if (!*text)
        return;
    tp_buffer_printf(xml, "%s", label);
    append_text(xml, text);
    tp_buffer_printf(xml, "\n");
}

static void append_driver(struct tp_buffer *xml, const char *label, const cJSON *device)
{
    if (!device)
        return;
    char *name = tp_driver_name(device);
    append_line(xml, label, name);
    free(name);
}

static void append_details(struct tp_buffer *xml, const cJSON *frame)
{
    const cJSON *golden = tp_json_member(frame, "golden");
    append_line(xml, "", tp_json_text(frame, "message"));
    append_line(xml, "Blame: ", tp_json_text(tp_json_member(frame, "blame"), "text"));
    append_line(xml, "Golden: ", tp_json_text(golden, "path"));
    append_driver(xml, "Rendered by: ", tp_json_member(frame, "device"));
    if (tp_frame_crosses_drivers(frame))
        append_driver(xml, "Golden rendered by: ", tp_json_member(golden, "device"));
    const cJSON *warning = NULL;
    cJSON_ArrayForEach (warning, tp_json_member(frame, "warnings")) {
        if (cJSON_IsString(warning))
            append_line(xml, "Warning: ", warning->valuestring);
    }
}

/* GitLab and Jenkins show the file that this names beside the test. */
static void append_attachment(struct tp_buffer *xml, const cJSON *frame, const char *folder)
{
    const char *image = tp_json_text(tp_json_member(frame, "images"), "actual");
    if (!*image)
        return;
    char *line = tp_format("[[ATTACHMENT|%s/%s]]", folder, image);
    append_line(xml, "", line);
    free(line);
}

static void append_case(struct tp_buffer *xml, const cJSON *frame, const char *folder)
{
    const char *tier = tp_json_text(frame, "tier");
    tp_buffer_printf(xml, "    <testcase");
    append_attribute(xml, "classname", *tier ? tier : "scenes");
    append_attribute(xml, "name", tp_json_text(frame, "name"));
    append_attribute(xml, "file", tp_json_text(frame, "scene"));
    tp_buffer_printf(xml, " time=\"%.3f\"", tp_json_number(frame, "seconds"));
    if (tp_frame_has_status(frame, "same")) {
        tp_buffer_printf(xml, "/>\n");
        return;
    }
    tp_buffer_printf(xml, ">\n");
    if (!tp_json_flag(frame, "pass")) {
        const char *element = tp_frame_has_status(frame, "error") ? "error" : "failure";
        tp_buffer_printf(xml, "      <%s", element);
        append_attribute(xml, "type", tp_json_text(frame, "status"));
        append_attribute(xml, "message", tp_json_text(frame, "message"));
        tp_buffer_printf(xml, ">");
        append_details(xml, frame);
        tp_buffer_printf(xml, "</%s>\n", element);
    }
    tp_buffer_printf(xml, "      <system-out>");
    if (tp_json_flag(frame, "pass"))
        append_details(xml, frame);
    else
        append_attachment(xml, frame, folder);
    tp_buffer_printf(xml, "</system-out>\n    </testcase>\n");
}

void tp_junit_format(const cJSON *results, struct tp_buffer *xml)
{
    const cJSON *frames = tp_json_member(results, "frames");
    int failures = 0;
    int errors = 0;
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames) {
        if (tp_frame_has_status(frame, "error"))
            errors++;
        else if (!tp_json_flag(frame, "pass"))
            failures++;
    }
    char *totals =
        tp_format("name=\"tidepool\" tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\"",
                  cJSON_GetArraySize(frames), failures, errors, tp_json_number(results, "seconds"));
    tp_buffer_printf(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    tp_buffer_printf(xml, "<testsuites %s>\n  <testsuite %s>\n", totals, totals);
    free(totals);
    cJSON_ArrayForEach (frame, frames)
        append_case(xml, frame, tp_json_text(results, "out"));
    tp_buffer_printf(xml, "  </testsuite>\n</testsuites>\n");
}
