/* summary.md, for a pull request. Users' text goes in code spans, where a forge makes no link,
 * mention or markup of it. */
#include <string.h>
#include <sys/param.h>

#include "common/text.h"
#include "harness/report/formats.h"

/* These keep it under the 65,536 characters of a comment on GitHub. */
enum {
    MAX_ROWS = 40,
    MAX_CELL_BYTES = 300,
    MAX_DRIVER_NOTES = 4
};

static const char *const statuses[] = {"error", "changed", "new", "flaky", "tolerated", "same"};

/* A span or a block of code must be fenced by more backticks than it holds in a row. */
static void append_fence(struct tp_buffer *out, const char *text, size_t shortest)
{
    size_t length = shortest;
    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        length = MAX(length, strspn(text, "`") + 1);
    memset(tp_buffer_extend(out, length), '`', length);
}

static void append_code(struct tp_buffer *out, const char *whole, bool in_table)
{
    size_t length = tp_utf8_span((struct tp_bytes){whole, strnlen(whole, MAX_CELL_BYTES)});
    if (!length)
        return;
    char *text = tp_format("%.*s%s", (int)length, whole, whole[length] ? "..." : "");
    const char *padding = strchr(text, '`') ? " " : "";
    append_fence(out, text, 1);
    tp_buffer_printf(out, "%s", padding);
    for (const char *next = text; *next; next++) {
        if (in_table && *next == '|')
            tp_buffer_printf(out, "\\");
        tp_buffer_append(out, (unsigned char)*next < ' ' ? " " : next, 1);
    }
    tp_buffer_printf(out, "%s", padding);
    append_fence(out, text, 1);
    free(text);
}

static void append_totals(struct tp_buffer *out, const cJSON *results)
{
    const cJSON *summary = tp_json_member(results, "summary");
    tp_buffer_printf(out, "## tidepool check %s\n\n",
                     tp_json_flag(results, "pass") ? "passed" : "failed");
    int frames = tp_json_integer(summary, "frames");
    tp_buffer_printf(out, "%d %s", frames, frames == 1 ? "frame" : "frames");
    const char *before = ": ";
    for (size_t i = 0; i < TP_COUNT(statuses); i++) {
        int count = tp_json_integer(summary, statuses[i]);
        if (count) {
            tp_buffer_printf(out, "%s%d %s", before, count, statuses[i]);
            before = ", ";
        }
    }
    tp_buffer_printf(out, ".\n");
}

static void append_row(struct tp_buffer *out, const cJSON *frame, const char *status)
{
    tp_buffer_printf(out, "| ");
    append_code(out, tp_json_text(frame, "id"), true);
    tp_buffer_printf(out, " | %s | ", status);
    append_code(out, tp_json_text(frame, "message"), true);
    tp_buffer_printf(out, " | ");
    append_code(out, tp_json_text(tp_json_member(frame, "blame"), "text"), true);
    tp_buffer_printf(out, " |\n");
}

/* The frames that failed, and the flakes. */
static void append_table(struct tp_buffer *out, const cJSON *frames)
{
    int rows = 0;
    for (size_t i = 0; i < TP_COUNT(statuses); i++) {
        const cJSON *frame = NULL;
        cJSON_ArrayForEach (frame, frames) {
            if (!tp_frame_has_status(frame, statuses[i]) ||
                (tp_json_flag(frame, "pass") && !tp_frame_has_status(frame, "flaky")))
                continue;
            if (!rows)
                tp_buffer_printf(out, "\n| Frame | Result | Why | Blame |\n|---|---|---|---|\n");
            if (rows++ < MAX_ROWS)
                append_row(out, frame, statuses[i]);
        }
    }
    if (rows > MAX_ROWS)
        tp_buffer_printf(out, "\nAnd %d more in `report.html`.\n", rows - MAX_ROWS);
}

static void append_drivers(struct tp_buffer *out, const cJSON *frames)
{
    struct tp_strings notes = {0};
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames) {
        if (!tp_frame_crosses_drivers(frame) || notes.count == MAX_DRIVER_NOTES)
            continue;
        char *now = tp_driver_name(tp_json_member(frame, "device"));
        char *then = tp_driver_name(tp_json_member(tp_json_member(frame, "golden"), "device"));
        struct tp_buffer note = {0};
        append_code(&note, now, false);
        tp_buffer_printf(&note, " were held to goldens from ");
        append_code(&note, then, false);
        tp_strings_add(&notes, "%s", note.data);
        tp_buffer_finish(&note);
        free(now);
        free(then);
    }
    TP_EACH (note, notes)
        tp_buffer_printf(out, "\nFrames from %s, with the limits for another driver.\n", *note);
    tp_strings_finish(&notes);
}

static void append_orphans(struct tp_buffer *out, const cJSON *orphans)
{
    int count = 0;
    const cJSON *orphan = NULL;
    cJSON_ArrayForEach (orphan, orphans) {
        if (!cJSON_IsString(orphan) || count++ >= MAX_ROWS)
            continue;
        tp_buffer_printf(out, "%s- ", count == 1 ? "\nGoldens that no scene uses:\n\n" : "");
        append_code(out, orphan->valuestring, false);
        tp_buffer_printf(out, "\n");
    }
    if (count > MAX_ROWS)
        tp_buffer_printf(out, "- and %d more\n", count - MAX_ROWS);
}

static void append_approval(struct tp_buffer *out, const cJSON *results)
{
    bool approvable = false;
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, tp_json_member(results, "frames"))
        approvable |= tp_json_flag(frame, "approvable");
    if (!approvable)
        return;
    const char *command = tp_json_text(results, "approve");
    tp_buffer_printf(out, "\nDownload the results and open `report.html`. If the changes are "
                          "meant, approve them:\n\n");
    append_fence(out, command, 3);
    tp_buffer_printf(out, "sh\n%s --all\n", command);
    append_fence(out, command, 3);
    tp_buffer_printf(out, "\n");
}

void tp_markdown_format(const cJSON *results, struct tp_buffer *text)
{
    append_totals(text, results);
    append_table(text, tp_json_member(results, "frames"));
    append_drivers(text, tp_json_member(results, "frames"));
    append_orphans(text, tp_json_member(results, "orphans"));
    append_approval(text, results);
}
