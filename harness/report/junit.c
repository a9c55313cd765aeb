/* junit.xml: a test case for each frame, classed by tier. */
#include <string.h>

#include "common/text.h"
#include "harness/gate/frame_id.h"
#include "harness/markup.h"
#include "harness/report/formats.h"

static void append_line(struct tp_buffer *xml, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    tp_buffer_printf(xml, "%s", label);
    tp_xml_text(xml, text);
    tp_buffer_printf(xml, "\n");
}

static void append_driver(struct tp_buffer *xml, const char *label, const struct tp_driver *driver)
{
    if (!driver->device)
        return;
    char *name = tp_driver_name(driver);
    append_line(xml, label, name);
    free(name);
}

static void append_details(struct tp_buffer *xml, const struct tp_frame_result *frame)
{
    append_line(xml, "", frame->message);
    append_line(xml, "Blame: ", frame->blame.text);
    append_line(xml, "Golden: ", frame->golden.path);
    append_driver(xml, "Rendered by: ", &frame->driver);
    if (tp_frame_crosses_drivers(frame))
        append_driver(xml, "Golden rendered by: ", &frame->golden.driver);
    if (frame->loose)
        append_line(xml, "", "Judged loosely, with the limits for another driver");
    TP_EACH (warning, frame->warnings)
        append_line(xml, "Warning: ", *warning);
}

/* GitLab and Jenkins show the file that this names beside the test. */
static void append_attachment(struct tp_buffer *xml, const struct tp_frame_result *frame,
                              const char *folder)
{
    const char *image = frame->images[TP_IMAGE_ACTUAL];
    if (!image)
        return;
    char *line = tp_format("[[ATTACHMENT|%s/%s]]", folder, image);
    append_line(xml, "", line);
    free(line);
}

static void append_case(struct tp_buffer *xml, const struct tp_frame_result *frame,
                        const char *folder)
{
    const char *tier = frame->tier;
    tp_buffer_printf(xml, "    <testcase");
    tp_xml_attribute(xml, "classname", *tier ? tier : "scenes");
    tp_xml_attribute(xml, "name", tp_frame_name(frame->id));
    tp_xml_attribute(xml, "file", frame->scene);
    tp_buffer_printf(xml, " time=\"%.3f\"", frame->seconds);
    if (frame->status == TP_STATUS_SAME && !frame->warnings.count) {
        tp_buffer_printf(xml, "/>\n");
        return;
    }
    tp_buffer_printf(xml, ">\n");
    if (!frame->pass) {
        const char *element = frame->status == TP_STATUS_ERROR ? "error" : "failure";
        tp_buffer_printf(xml, "      <%s", element);
        tp_xml_attribute(xml, "type", tp_status_names[frame->status]);
        tp_xml_attribute(xml, "message", frame->message);
        tp_buffer_printf(xml, ">");
        append_details(xml, frame);
        tp_buffer_printf(xml, "</%s>\n", element);
    }
    tp_buffer_printf(xml, "      <system-out>");
    if (frame->pass)
        append_details(xml, frame);
    else
        append_attachment(xml, frame, folder);
    tp_buffer_printf(xml, "</system-out>\n    </testcase>\n");
}

void tp_junit_format(const struct tp_results *results, struct tp_buffer *xml)
{
    struct tp_junit_totals totals = {"tidepool", results->frames.count,
                                     .seconds = results->seconds};
    TP_EACH (frame, results->frames) {
        if (frame->status == TP_STATUS_ERROR)
            totals.errors++;
        else if (!frame->pass)
            totals.failures++;
    }
    tp_junit_open(xml, &totals);
    TP_EACH (frame, results->frames)
        append_case(xml, frame, results->out);
    tp_junit_close(xml);
}
