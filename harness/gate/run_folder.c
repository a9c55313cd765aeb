#include "harness/gate/run_folder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/json.h"
#include "harness/gate/results_json.h"
#include "harness/gate/summary.h"
#include "harness/outputs.h"
#include "harness/progress.h"
#include "harness/report/report.h"

#define RESULTS_FILE "results.json"
#define IMAGE_FOLDER "images/"

enum {
    RUN_DIGITS = 12
};

static const struct {
    const char *name;
    struct tp_output_kind kind;
} run_files[] = {
    {RESULTS_FILE, {"the result of a check", .mark = "\"" TP_RESULTS_FORMAT "\""}},
    {TP_HTML_REPORT, {"the report of a check", .mark = "<title>tidepool check</title>"}},
    {TP_JUNIT_REPORT, {"the JUnit file of a check", .mark = "<testsuites name=\"tidepool\""}},
    {TP_MARKDOWN_REPORT,
     {"the summary of a check", TP_NAMES("## tidepool check", "## tidepool review")}},
};

static bool read_results(struct tp_results *results, const char *folder, struct tp_error *error)
{
    *results = (struct tp_results){0};
    char *path = tp_format("%s/" RESULTS_FILE, folder);
    struct tp_buffer text = {0};
    bool read = tp_file_read(path, &text, error);
    if (!read) {
        tp_error_prefix(error, "no stored run of `tidepool check`");
    } else if (!tp_results_parse(results, tp_buffer_bytes(&text), error)) {
        tp_error_in_file(error, path);
        read = false;
    }
    tp_buffer_finish(&text);
    free(path);
    return read;
}

/* Version 1 has no digest of a golden, but it names a stale one's pixels and keeps a copy of a
 * changed one. If that is lost, the frame can't be approved. */
static void recover_golden_state(struct tp_frame_result *frame, const char *folder)
{
    struct tp_error ignored;
    if (frame->stale) {
        struct tp_provenance provenance = {0};
        struct tp_bytes text = {frame->provenance, strlen(frame->provenance)};
        if (tp_provenance_parse(&provenance, text, &ignored))
            frame->golden.state.image = tp_arena_copy(&frame->arena, provenance.image);
        tp_provenance_finish(&provenance);
    } else if (frame->approvable && frame->images[TP_IMAGE_GOLDEN]) {
        struct tp_image image = {0};
        if (tp_run_folder_read_image(folder, frame, TP_IMAGE_GOLDEN, &image, &ignored))
            frame->golden.state.image = tp_arena_copy(&frame->arena, tp_pixels_digest(&image).hex);
        tp_image_finish(&image);
    }
}

bool tp_run_folder_read(struct tp_results *results, const char *folder, struct tp_error *error)
{
    if (!read_results(results, folder, error))
        return false;
    TP_EACH (frame, results->frames) {
        if (frame->golden.path && !frame->golden.state.image)
            recover_golden_state(frame, folder);
    }
    return true;
}

static bool remove_file(const char *path, struct tp_error *error)
{
    return unlink(path) == 0 || errno == ENOENT ||
           TP_FAIL(error, TP_FAULT_STORAGE, "cannot replace %s: %m", path);
}

/* Only those that the run lists, since the folder may hold a user's pictures too. One that stays
 * does no harm, as nothing refers to it. */
static void remove_images(const struct tp_results *results, const char *folder)
{
    TP_EACH (frame, results->frames) {
        for (int role = 0; role < TP_IMAGE_ROLE_COUNT; role++) {
            if (!frame->images[role] || !tp_starts_with(frame->images[role], IMAGE_FOLDER))
                continue;
            char *path = tp_format("%s/%s", folder, frame->images[role]);
            char *script = tp_format("%s" TP_IMAGE_SCRIPT_SUFFIX, path);
            unlink(path);
            unlink(script);
            free(script);
            free(path);
        }
    }
}

bool tp_run_folder_clear(const char *folder, struct tp_error *error)
{
    if (!folder[0])
        return TP_REJECT(error, "--out names no folder");
    /* The rule goes first, since reading results.json makes it an input. */
    struct tp_strings own = {0};
    bool cleared = true;
    for (size_t i = 0; i < TP_COUNT(run_files); i++) {
        char *path = tp_format("%s/%s", folder, run_files[i].name);
        if (tp_output_check(path, &run_files[i].kind, error))
            tp_strings_add(&own, "%s", path);
        else
            cleared = false;
        free(path);
    }
    struct tp_results earlier;
    struct tp_error ignored;
    if (read_results(&earlier, folder, &ignored))
        remove_images(&earlier, folder);
    tp_results_finish(&earlier);
    TP_EACH (path, own)
        cleared &= remove_file(*path, error);
    tp_strings_finish(&own);
    return cleared;
}

bool tp_run_folder_add_image(const char *folder, struct tp_frame_result *frame,
                             enum tp_image_role role, struct tp_bytes png, struct tp_error *error)
{
    frame->images[role] = tp_arena_adopt(
        &frame->arena, tp_format(IMAGE_FOLDER "%s.%s.png", frame->id, tp_image_role_names[role]));
    char *path = tp_format("%s/%s", folder, frame->images[role]);
    bool written = tp_output_write(path, &tp_picture_output, png, error);
    free(path);
    return written;
}

bool tp_run_folder_add_images(const char *folder, struct tp_frame_result *frame,
                              const struct tp_frame_images *images, struct tp_error *error)
{
    bool differs = frame->status != TP_STATUS_SAME;
    struct tp_buffer heat = {0};
    bool stored =
        !differs || !images->heat->pixels || tp_png_encode_fast(images->heat, &heat, error);
    const struct tp_buffer *files[TP_IMAGE_ROLE_COUNT] = {
        [TP_IMAGE_ACTUAL] = images->actual,
        [TP_IMAGE_GOLDEN] = differs ? images->golden : NULL,
        [TP_IMAGE_HEAT] = heat.size ? &heat : NULL,
    };
    for (enum tp_image_role role = 0; stored && role < TP_IMAGE_ROLE_COUNT; role++) {
        if (files[role])
            stored =
                tp_run_folder_add_image(folder, frame, role, tp_buffer_bytes(files[role]), error);
    }
    tp_buffer_finish(&heat);
    return stored;
}

bool tp_run_folder_read_image(const char *folder, const struct tp_frame_result *frame,
                              enum tp_image_role role, struct tp_image *image,
                              struct tp_error *error)
{
    char *path = tp_format("%s/%s", folder, frame->images[role]);
    struct tp_buffer file = {0};
    bool found = tp_file_read(path, &file, error);
    bool decoded = found && tp_png_decode(tp_buffer_bytes(&file), image, error);
    if (found && !decoded)
        tp_error_prefix(error, "%s", path);
    tp_buffer_finish(&file);
    free(path);
    return decoded;
}

/* Runs share a name only if approving either would store the same. */
static void name_run(struct tp_results *results)
{
    struct tp_hasher hasher = tp_hasher_start("run");
    TP_EACH (frame, results->frames) {
        if (frame->provenance) {
            tp_hasher_add_text(&hasher, frame->id);
            tp_hasher_add_text(&hasher, frame->provenance);
        }
    }
    TP_EACH (orphan, results->orphans)
        tp_hasher_add_text(&hasher, orphan->path);
    struct tp_digest digest = tp_hasher_end(&hasher);
    results->run = tp_arena_adopt(&results->arena,
                                  tp_format("%.*s", RUN_DIGITS, tp_digest_format(&digest).hex));
}

enum tp_exit tp_run_folder_publish(struct tp_results *results, const char *folder)
{
    tp_progress_clear();
    struct tp_error error;
    if (!tp_results_sort(results, &error))
        return tp_complain(&error);
    results->out = folder;
    name_run(results);

    /* results.json goes last, so that it stands for a whole run. */
    char *path = tp_format("%s/" RESULTS_FILE, folder);
    bool written = tp_reports_write(results, folder, &error);
    cJSON *json = tp_results_to_json(results);
    written = written && tp_json_write_file(path, json, &error);
    cJSON_Delete(json);
    free(path);
    if (!written) {
        struct tp_error ignored;
        remove_images(results, folder);
        tp_run_folder_clear(folder, &ignored);
        return tp_complain(&error);
    }
    tp_summary_print(results);
    return tp_results_totals(results).code;
}
