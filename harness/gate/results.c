#include "harness/gate/results.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "common/json.h"
#include "common/version.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/summary.h"
#include "harness/progress.h"
#include "harness/report/report.h"

#define FORMAT_NAME "tidepool-check"
#define RESULTS_FILE "results.json"
#define IMAGE_FOLDER "images"

enum {
    FORMAT_VERSION = 1
};

const char *const tp_status_names[] = {"same",  "tolerated", "changed", "new",
                                       "flaky", "error",     NULL};

cJSON *tp_results_create(const char *scenes, const char *golden)
{
    cJSON *results = cJSON_CreateObject();
    tp_json_add_text(results, "format", FORMAT_NAME);
    cJSON_AddNumberToObject(results, "version", FORMAT_VERSION);
    tp_json_add_text(results, "tidepool", TP_VERSION);
    tp_json_add_text(results, "scenes", scenes);
    tp_json_add_text(results, "golden", golden);
    cJSON_AddArrayToObject(results, "orphans");
    cJSON_AddArrayToObject(results, "frames");
    return results;
}

static bool check_png_path(const cJSON *path, struct tp_error *error)
{
    const char *text = cJSON_IsString(path) ? path->valuestring : "";
    return (tp_path_is_below(text) && strcasecmp(tp_path_extension(text), "png") == 0) ||
           TP_REJECT(error, "\"%.200s\" is not the path of a PNG inside its folder", text);
}

static bool check_frame(const cJSON *frame, struct tp_error *error)
{
    const char *id = tp_json_text(frame, "id");
    if (!tp_path_is_below(id))
        return TP_REJECT(error, "\"%.200s\" is not a frame's id", id);
    if (tp_name_index(tp_status_names, tp_json_text(frame, "status")) < 0)
        return TP_REJECT(error, "the frame %.200s has no known status", id);
    const cJSON *image = NULL;
    cJSON_ArrayForEach (image, tp_json_member(frame, "images")) {
        if (!check_png_path(image, error))
            return false;
    }
    return true;
}

static bool check_results(const cJSON *results, struct tp_error *error)
{
    if (strcmp(tp_json_text(results, "format"), FORMAT_NAME) != 0)
        return TP_REJECT(error, "this is not the result of a `tidepool check`");
    int version = tp_json_integer(results, "version");
    if (version != FORMAT_VERSION)
        return TP_REJECT(error, "version %d of " FORMAT_NAME " needs a later tidepool", version);
    const cJSON *frames = tp_json_member(results, "frames");
    const cJSON *orphans = tp_json_member(results, "orphans");
    bool valid = (cJSON_IsArray(frames) && cJSON_IsArray(orphans)) ||
                 TP_REJECT(error, "it must have the lists `frames` and `orphans`");
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, frames)
        valid = valid && check_frame(item, error);
    cJSON_ArrayForEach (item, orphans)
        valid = valid && check_png_path(item, error);
    return valid;
}

cJSON *tp_results_parse(struct tp_bytes text, struct tp_error *error)
{
    cJSON *results = tp_json_parse(text, error);
    if (results && check_results(results, error))
        return results;
    cJSON_Delete(results);
    return NULL;
}

cJSON *tp_results_read(const char *folder, struct tp_error *error)
{
    char *path = tp_format("%s/" RESULTS_FILE, folder);
    struct tp_buffer text = {0};
    cJSON *results = NULL;
    if (tp_file_read(path, &text, error)) {
        results = tp_results_parse(tp_buffer_bytes(&text), error);
        if (!results)
            tp_error_in_file(error, path);
    } else {
        tp_error_prefix(error, "no stored run of `tidepool check`");
    }
    tp_buffer_finish(&text);
    free(path);
    return results;
}

static bool remove_file(const char *folder, const char *name, struct tp_error *error)
{
    char *path = tp_format("%s/%s", folder, name);
    bool removed = unlink(path) == 0 || errno == ENOENT ||
                   TP_FAIL(error, TP_FAULT_STORAGE, "cannot replace %s: %m", path);
    free(path);
    return removed;
}

bool tp_results_clear(const char *folder, struct tp_error *error)
{
    bool cleared = true;
    const char *const reports[] = {RESULTS_FILE, "report.html", "junit.xml", "summary.md"};
    for (size_t i = 0; i < TP_COUNT(reports); i++)
        cleared = cleared && remove_file(folder, reports[i], error);

    char *images = tp_format("%s/" IMAGE_FOLDER, folder);
    struct tp_strings files = {0};
    if (cleared && access(images, F_OK) == 0)
        cleared = tp_folder_list(images, TP_NAMES("png"), &files, error);
    TP_EACH (file, files) {
        if (fnmatch("*.@(actual|golden|heat).png", *file, FNM_EXTMATCH) == 0)
            cleared = cleared && remove_file(images, *file, error);
    }
    tp_strings_finish(&files);
    free(images);
    return cleared;
}

char *tp_results_image_path(const char *id, const char *role)
{
    return tp_format(IMAGE_FOLDER "/%s.%s.png", id, role);
}

static int by_id(const void *a, const void *b)
{
    return strcmp(tp_json_text(*(cJSON *const *)a, "id"), tp_json_text(*(cJSON *const *)b, "id"));
}

static bool sort_frames(cJSON *frames, struct tp_error *error)
{
    TP_ARRAY(cJSON *) sorted = {0};
    while (frames->child)
        TP_PUSH(sorted, cJSON_DetachItemViaPointer(frames, frames->child));
    TP_SORT(sorted, by_id);
    bool distinct = true;
    TP_EACH (frame, sorted) {
        cJSON_AddItemToArray(frames, *frame);
        if (frame > sorted.items && by_id(frame - 1, frame) == 0)
            distinct = TP_REJECT(error, "two runs have the frame %s", tp_json_text(*frame, "id"));
    }
    free(sorted.items);
    return distinct;
}

static enum tp_exit frame_exit(const cJSON *frame, int status)
{
    if (status == TP_STATUS_ERROR)
        return tp_json_flag(frame, "farm_fault") ? TP_EXIT_FARM : TP_EXIT_USAGE;
    return tp_json_flag(frame, "pass") ? TP_EXIT_PASSED : TP_EXIT_DIFFERENT;
}

/* The gravest outcome decides the exit code, since a run with errors has not seen every frame. */
static enum tp_exit summarise(cJSON *results)
{
    int orphans = cJSON_GetArraySize(tp_json_member(results, "orphans"));
    enum tp_exit code =
        orphans && tp_json_flag(results, "strict") ? TP_EXIT_DIFFERENT : TP_EXIT_PASSED;
    int counts[TP_STATUS_COUNT] = {0};
    const cJSON *frames = tp_json_member(results, "frames");
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, frames) {
        int status = tp_name_index(tp_status_names, tp_json_text(frame, "status"));
        counts[status]++;
        if (frame_exit(frame, status) > code)
            code = frame_exit(frame, status);
    }
    cJSON_AddBoolToObject(results, "pass", code == TP_EXIT_PASSED);
    cJSON *summary = cJSON_AddObjectToObject(results, "summary");
    cJSON_AddNumberToObject(summary, "frames", cJSON_GetArraySize(frames));
    for (int status = 0; status < TP_STATUS_COUNT; status++)
        cJSON_AddNumberToObject(summary, tp_status_names[status], counts[status]);
    cJSON_AddNumberToObject(summary, "orphans", orphans);
    return code;
}

/* Leaves out an option that has its default, and quotes any other for a shell. */
static void append_option(struct tp_buffer *command, const char *name, const char *value,
                          const char *fallback)
{
    if (strcmp(value, fallback) == 0)
        return;
    const char *quote = fnmatch("+([A-Za-z0-9_./+@-])", value, FNM_EXTMATCH) == 0 ? "" : "'";
    tp_buffer_printf(command, " %s %s", name, quote);
    for (; *value; value++)
        tp_buffer_append(command, *value == '\'' ? "'\\''" : value, *value == '\'' ? 4 : 1);
    tp_buffer_printf(command, "%s", quote);
}

static void add_approve_command(cJSON *results, const char *folder)
{
    struct tp_buffer command = {0};
    tp_buffer_printf(&command, "tidepool approve");
    append_option(&command, "--golden", tp_json_text(results, "golden"), TP_DEFAULT_GOLDEN);
    append_option(&command, "--out", folder, TP_DEFAULT_OUT);
    tp_json_add_text(results, "approve", command.data);
    tp_buffer_finish(&command);
}

enum tp_exit tp_results_publish(cJSON *results, const char *folder)
{
    tp_progress_clear();
    struct tp_error error;
    if (!sort_frames(tp_json_member(results, "frames"), &error))
        return tp_complain(&error);
    tp_json_add_text(results, "out", folder);
    add_approve_command(results, folder);
    enum tp_exit code = summarise(results);
    /* The long list goes last, so that a reader meets the summary first. */
    cJSON_AddItemToObject(results, "frames",
                          cJSON_DetachItemFromObjectCaseSensitive(results, "frames"));

    char *path = tp_format("%s/" RESULTS_FILE, folder);
    bool written =
        tp_json_write_file(path, results, &error) && tp_reports_write(results, folder, &error);
    free(path);
    if (!written)
        return tp_complain(&error);
    tp_summary_print(results);
    return code;
}
