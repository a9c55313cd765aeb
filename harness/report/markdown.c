/* summary.md, for a pull request. Users' text goes in code spans, where a forge makes no link,
 * mention or markup of it. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "common/text.h"
#include "harness/gate/approve_command.h"
#include "harness/gate/causes.h"
#include "harness/markup.h"
#include "harness/report/formats.h"

/* These keep it under the 65,536 characters of a comment on GitHub. */
enum {
    MAX_ROWS = 40,
    MAX_CAUSES = 10,
    MAX_PICTURED_CAUSES = 4,
    MAX_WARNINGS = 10,
    MAX_DRIVER_NOTES = 4
};

/* In the order that they need attention. */
static const enum tp_status statuses[] = {TP_STATUS_ERROR,   TP_STATUS_CHANGED, TP_STATUS_NEW,
                                          TP_STATUS_MISSING, TP_STATUS_FLAKY,   TP_STATUS_TOLERATED,
                                          TP_STATUS_SAME};

static void append_heading(struct tp_buffer *out, const struct tp_results *results,
                           const struct tp_totals *totals)
{
    if (results->kind == TP_RUN_REVIEW)
        tp_buffer_printf(out, "## tidepool review\n\n");
    else
        tp_buffer_printf(out, "## tidepool check %s\n\n",
                         totals->code == TP_EXIT_PASSED ? "passed" : "failed");
}

static void append_totals(struct tp_buffer *out, size_t frames, const struct tp_totals *totals)
{
    tp_buffer_printf(out, "%zu %s", frames, frames == 1 ? "frame" : "frames");
    const char *before = ": ";
    for (size_t i = 0; i < TP_COUNT(statuses); i++) {
        size_t count = totals->statuses[statuses[i]];
        if (count) {
            tp_buffer_printf(out, "%s%zu %s", before, count, tp_status_names[statuses[i]]);
            before = ", ";
        }
    }
    tp_buffer_printf(out, ".\n");
    if (totals->skipped)
        tp_buffer_printf(out, "No change could reach %zu of them, which were not rendered.\n",
                         totals->skipped);
    if (totals->loose) {
        tp_buffer_printf(out, "\n**%zu %s judged loosely**, with the limits for another driver.\n",
                         totals->loose, totals->loose == 1 ? "frame" : "frames");
    }
}

/* Escapes all but letters, digits and `kept`. */
static void append_address(struct tp_buffer *out, const char *text, const char *kept)
{
    for (; *text; text++) {
        if (isalnum((unsigned char)*text) || strchr(kept, *text))
            tp_buffer_append(out, text, 1);
        else
            tp_buffer_printf(out, "%%%02X", (unsigned char)*text);
    }
}

static void append_pictures(struct tp_buffer *out, const struct tp_results *results,
                            const struct tp_frame_result *frame)
{
    static const enum tp_image_role roles[] = {TP_IMAGE_GOLDEN, TP_IMAGE_ACTUAL, TP_IMAGE_HEAT};
    const char *url = results->artifact_url;
    tp_buffer_printf(out, "\n");
    tp_markdown_code(out, frame->id, false);
    tp_buffer_printf(out, "\n\n| Before | After | Difference |\n|---|---|---|\n|");
    for (size_t i = 0; i < TP_COUNT(roles); i++) {
        if (frame->images[roles[i]]) {
            tp_buffer_printf(out, " ![%s](", tp_image_role_names[roles[i]]);
            append_address(out, url, "-._~/:@%+=,");
            tp_buffer_printf(out, "%s", tp_path_name(url)[0] ? "/" : "");
            append_address(out, frame->images[roles[i]], "-._~/");
            tp_buffer_printf(out, ")");
        }
        tp_buffer_printf(out, " |");
    }
    tp_buffer_printf(out, "\n");
}

static void append_causes(struct tp_buffer *out, const struct tp_results *results)
{
    struct tp_causes causes = tp_causes_find(results);
    for (size_t i = 0; i < MIN(causes.count, MAX_CAUSES); i++) {
        const struct tp_cause *cause = &causes.items[i];
        tp_buffer_printf(out, "%s| ", i ? "" : "\n| Cause | Frames | Id |\n|---|---|---|\n");
        tp_markdown_code(out, cause->text, true);
        tp_buffer_printf(out, " | %zu | `%s` |\n", cause->frames, cause->id.hex);
    }
    if (causes.count > MAX_CAUSES)
        tp_buffer_printf(out, "\nAnd %zu more causes in `report.html`.\n",
                         causes.count - MAX_CAUSES);
    int pictured = 0;
    TP_EACH (cause, causes) {
        const char *const *images = cause->example->images;
        if (results->artifact_url && (images[TP_IMAGE_ACTUAL] || images[TP_IMAGE_GOLDEN]) &&
            pictured++ < MAX_PICTURED_CAUSES)
            append_pictures(out, results, cause->example);
    }
    tp_causes_finish(&causes);
}

static void append_row(struct tp_buffer *out, const struct tp_frame_result *frame)
{
    tp_buffer_printf(out, "| ");
    tp_markdown_code(out, frame->id, true);
    tp_buffer_printf(out, " | %s | ", tp_status_names[frame->status]);
    tp_markdown_code(out, frame->message, true);
    tp_buffer_printf(out, " | ");
    if (frame->blame.text)
        tp_markdown_code(out, frame->blame.text, true);
    tp_buffer_printf(out, " |\n");
}

/* The frames that need a look, whether or not they fail the run. */
static void append_table(struct tp_buffer *out, const struct tp_results *results)
{
    int rows = 0;
    for (size_t i = 0; i < TP_COUNT(statuses); i++) {
        TP_EACH (frame, results->frames) {
            if (frame->status != statuses[i] ||
                (frame->pass && frame->status <= TP_STATUS_TOLERATED))
                continue;
            if (!rows)
                tp_buffer_printf(out, "\n| Frame | Result | Why | Blame |\n|---|---|---|---|\n");
            if (rows++ < MAX_ROWS)
                append_row(out, frame);
        }
    }
    if (rows > MAX_ROWS)
        tp_buffer_printf(out, "\nAnd %d more in `report.html`.\n", rows - MAX_ROWS);
}

static void append_drivers(struct tp_buffer *out, const struct tp_results *results)
{
    struct tp_strings notes = {0};
    TP_EACH (frame, results->frames) {
        if (!tp_frame_crosses_drivers(frame) || notes.count == MAX_DRIVER_NOTES)
            continue;
        char *now = tp_driver_name(&frame->driver);
        char *then = tp_driver_name(&frame->golden.driver);
        struct tp_buffer note = {0};
        tp_markdown_code(&note, now, false);
        tp_buffer_printf(&note, " were held to goldens from ");
        tp_markdown_code(&note, then, false);
        tp_strings_add(&notes, "%s", note.data);
        tp_buffer_finish(&note);
        free(now);
        free(then);
    }
    TP_EACH (note, notes)
        tp_buffer_printf(out, "\nFrames from %s.\n", *note);
    tp_strings_finish(&notes);
}

static void append_warnings(struct tp_buffer *out, const struct tp_results *results)
{
    struct tp_warnings warnings = tp_results_warnings(results);
    for (size_t i = 0; i < MIN(warnings.count, MAX_WARNINGS); i++) {
        const struct tp_warning *warning = &warnings.items[i];
        tp_buffer_printf(out, "%s- ", i ? "" : "\nWarnings:\n\n");
        tp_markdown_code(out, warning->first_frame, false);
        if (warning->frames > 1)
            tp_buffer_printf(out, " and %zu more", warning->frames - 1);
        tp_buffer_printf(out, ": ");
        tp_markdown_code(out, warning->text, false);
        tp_buffer_printf(out, "\n");
    }
    if (warnings.count > MAX_WARNINGS)
        tp_buffer_printf(out, "- and %zu more\n", warnings.count - MAX_WARNINGS);
    free(warnings.items);
}

static void append_orphans(struct tp_buffer *out, const struct tp_results *results)
{
    for (size_t i = 0; i < MIN(results->orphans.count, MAX_ROWS); i++) {
        tp_buffer_printf(out, "%s- ", i ? "" : "\nGoldens that no scene uses:\n\n");
        tp_markdown_code(out, results->orphans.items[i].path, false);
        tp_buffer_printf(out, "\n");
    }
    if (results->orphans.count > MAX_ROWS)
        tp_buffer_printf(out, "- and %zu more\n", results->orphans.count - MAX_ROWS);
}

static void append_approval(struct tp_buffer *out, const struct tp_results *results)
{
    char *command = tp_approve_command_line(results, TP_FOR_ANY_CHECKOUT, NULL);
    tp_buffer_printf(out, "\nDownload the results and open `report.html`. If the changes are "
                          "meant, approve them all, or some with `--cause ID`:\n\n");
    tp_markdown_fence(out, command, 3);
    tp_buffer_printf(out, "sh\n%s --all\n", command);
    tp_markdown_fence(out, command, 3);
    tp_buffer_printf(out, "\n");
    free(command);
}

void tp_markdown_format(const struct tp_results *results, struct tp_buffer *text)
{
    struct tp_totals totals = tp_results_totals(results);
    append_heading(text, results, &totals);
    append_totals(text, results->frames.count, &totals);
    append_causes(text, results);
    append_table(text, results);
    append_drivers(text, results);
    append_warnings(text, results);
    append_orphans(text, results);
    if (totals.approvable)
        append_approval(text, results);
}
