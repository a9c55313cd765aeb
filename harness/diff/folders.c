#include "harness/diff/folders.h"

#include <string.h>

#include "common/file.h"
#include "common/parallel.h"

struct job {
    const struct tp_pair *folders;
    struct tp_comparison settings;
    struct tp_folder_results *results;
};

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Merges two lists of names. A name in both starts as TP_FILE_SAME. */
static void match_names(struct tp_strings *golden, struct tp_strings *actual,
                        struct tp_folder_results *results)
{
    TP_SORT(*golden, by_text);
    TP_SORT(*actual, by_text);
    for (size_t g = 0, a = 0; g < golden->count || a < actual->count;) {
        int order = g == golden->count ? 1 : -1;
        if (g < golden->count && a < actual->count)
            order = strcmp(golden->items[g], actual->items[a]);
        struct tp_file_result result = {
            .name = tp_format("%s", order <= 0 ? golden->items[g] : actual->items[a])};
        if (order)
            result.status = order < 0 ? TP_FILE_MISSING : TP_FILE_NEW;
        TP_PUSH(*results, result);
        g += order <= 0;
        a += order >= 0;
    }
}

static enum tp_file_status status_of(const struct tp_verdict *verdict)
{
    if (tp_verdict_is_identical(verdict))
        return TP_FILE_SAME;
    return verdict->pass ? TP_FILE_TOLERATED : TP_FILE_CHANGED;
}

static void compare_file(void *context, int index)
{
    const struct job *job = context;
    const struct tp_pair *folders = job->folders;
    struct tp_file_result *result = &job->results->items[index];
    if (result->status != TP_FILE_SAME) {
        bool is_new = result->status == TP_FILE_NEW;
        result->message =
            tp_format("only in %s", is_new ? folders->actual_path : folders->golden_path);
        return;
    }
    char *golden = tp_format("%s/%s", folders->golden_path, result->name);
    char *actual = tp_format("%s/%s", folders->actual_path, result->name);
    char *heat = folders->heat_path ? tp_format("%s/%s", folders->heat_path, result->name) : NULL;
    struct tp_error error;
    if (tp_pair_compare(&(struct tp_pair){golden, actual, heat}, &job->settings, &result->verdict,
                        &error)) {
        result->status = status_of(&result->verdict);
        result->message = tp_verdict_describe(&result->verdict);
    } else {
        result->status = TP_FILE_ERROR;
        result->message = tp_format("%s", error.detail);
    }
    free(golden);
    free(actual);
    free(heat);
}

bool tp_folders_compare(const struct tp_pair *folders, const struct tp_comparison *settings,
                        struct tp_folder_results *results, struct tp_error *error)
{
    struct tp_strings golden = {0};
    struct tp_strings actual = {0};
    bool listed = tp_folder_list(folders->golden_path, TP_NAMES("png"), &golden, error) &&
                  tp_folder_list(folders->actual_path, TP_NAMES("png"), &actual, error) &&
                  (golden.count || actual.count ||
                   TP_REJECT(error, "there are no PNG files in %s or %s", folders->golden_path,
                             folders->actual_path));
    if (listed) {
        match_names(&golden, &actual, results);
        /* A thread for each file also overlaps one file's decoding with another's metric. */
        struct job job = {folders, *settings, results};
        if (results->count > 1)
            job.settings.threads = 1;
        tp_parallel_for((int)results->count, settings->threads, compare_file, &job);
    }
    tp_strings_finish(&golden);
    tp_strings_finish(&actual);
    return listed;
}

void tp_folder_results_finish(struct tp_folder_results *results)
{
    TP_EACH (result, *results) {
        free(result->name);
        free(result->message);
    }
    free(results->items);
    *results = (struct tp_folder_results){0};
}
