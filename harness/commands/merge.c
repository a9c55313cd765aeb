/* `tidepool merge`: joins the shards of a check into one stored run. */
#include <math.h>
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/gate/results.h"

struct options {
    const char *out;
};

static const struct options defaults = {.out = TP_DEFAULT_OUT};

static const struct tp_option options[] = {
    {"out", "DIR", "Where the joined run goes (default " TP_DEFAULT_OUT ")", TP_OPTION_TEXT,
     offsetof(struct options, out)},
    {0},
};

struct run {
    const char *folder;
    cJSON *results;
};

struct runs {
    struct run *items;
    size_t count, room;
};

static bool is_same_folder(const char *a, const char *b)
{
    char *real_a = realpath(a, NULL);
    char *real_b = realpath(b, NULL);
    bool same = real_a && real_b && strcmp(real_a, real_b) == 0;
    free(real_a);
    free(real_b);
    return same;
}

static bool read_run(struct runs *runs, const char *folder, const char *out, struct tp_error *error)
{
    if (is_same_folder(folder, out))
        return TP_REJECT(error, "%s is one of the runs: give another folder with --out", out);
    TP_PUSH(*runs, (struct run){folder, tp_results_read(folder, error)});
    return runs->items[runs->count - 1].results;
}

static bool has_shard(const struct runs *runs, const char *plan, const char *shard)
{
    TP_EACH (run, *runs) {
        if (strcmp(tp_json_text(run->results, "plan"), plan) == 0 &&
            strcmp(tp_json_text(run->results, "shard"), shard) == 0)
            return true;
    }
    return false;
}

/* A shard that was lost must not turn into a pass. */
static bool check_siblings(const struct runs *runs, const struct run *run, struct tp_error *error)
{
    const char *slash = strchr(tp_json_text(run->results, "shard"), '/');
    long count = slash ? strtol(slash + 1, NULL, 10) : 0;
    bool complete = true;
    for (long index = 1; complete && index <= count; index++) {
        char *shard = tp_format("%ld/%ld", index, count);
        complete =
            has_shard(runs, tp_json_text(run->results, "plan"), shard) ||
            TP_REJECT(error,
                      "shard %s of the run in %s is missing, or checked other scenes or tiers",
                      shard, run->folder);
        free(shard);
    }
    return complete;
}

static bool copy_images(const cJSON *frame, const char *from, const char *to,
                        struct tp_error *error)
{
    bool copied = true;
    const cJSON *image = NULL;
    cJSON_ArrayForEach (image, tp_json_member(frame, "images")) {
        char *source = tp_format("%s/%s", from, image->valuestring);
        char *target = tp_format("%s/%s", to, image->valuestring);
        struct tp_buffer file = {0};
        copied = copied && tp_file_read(source, &file, error) &&
                 tp_file_write(target, tp_buffer_bytes(&file), error);
        tp_buffer_finish(&file);
        free(target);
        free(source);
    }
    return copied;
}

static bool move_frames(const struct run *run, cJSON *merged, const char *out,
                        struct tp_error *error)
{
    cJSON *frames = tp_json_member(run->results, "frames");
    while (frames->child) {
        if (!copy_images(frames->child, run->folder, out, error))
            return false;
        cJSON_AddItemToArray(tp_json_member(merged, "frames"),
                             cJSON_DetachItemViaPointer(frames, frames->child));
    }
    return true;
}

static bool is_orphan_in_all(const struct runs *runs, const cJSON *path)
{
    TP_EACH (run, *runs) {
        const cJSON *orphan = tp_json_member(run->results, "orphans")->child;
        while (orphan && strcmp(orphan->valuestring, path->valuestring) != 0)
            orphan = orphan->next;
        if (!orphan)
            return false;
    }
    return true;
}

static enum tp_exit merge(const struct runs *runs, const char *out)
{
    const cJSON *first = runs->items[0].results;
    cJSON *merged = tp_results_create(tp_json_text(first, "scenes"), tp_json_text(first, "golden"));
    const cJSON *orphan = NULL;
    cJSON_ArrayForEach (orphan, tp_json_member(first, "orphans")) {
        if (is_orphan_in_all(runs, orphan))
            cJSON_AddItemToArray(tp_json_member(merged, "orphans"), cJSON_Duplicate(orphan, false));
    }
    struct tp_error error;
    bool joined = true;
    double seconds = 0;
    bool strict = false;
    TP_EACH (run, *runs) {
        joined =
            joined && check_siblings(runs, run, &error) && move_frames(run, merged, out, &error);
        seconds = fmax(seconds, tp_json_number(run->results, "seconds"));
        strict = strict || tp_json_flag(run->results, "strict");
    }
    cJSON_AddBoolToObject(merged, "strict", strict);
    cJSON_AddNumberToObject(merged, "seconds", seconds);
    enum tp_exit code = joined ? tp_results_publish(merged, out) : tp_complain(&error);
    cJSON_Delete(merged);
    return code;
}

static enum tp_exit run(const struct tp_invocation *call)
{
    const struct options *given = call->options;
    struct runs runs = {0};
    struct tp_error error;
    bool ready = true;
    TP_EACH (folder, call->operands)
        ready = ready && read_run(&runs, *folder, given->out, &error);
    ready = ready && runs.count && tp_results_clear(given->out, &error);
    enum tp_exit code = ready ? merge(&runs, given->out) : tp_complain(&error);
    TP_EACH (stored, runs)
        cJSON_Delete(stored->results);
    free(runs.items);
    return code;
}

const struct tp_command tp_merge_command = {
    .name = "merge",
    .usage = "DIR...",
    .summary = "Join the shards of a check into one report",
    .description =
        "Each DIR is the --out of one shard, and all must be there. The exit code is that\n"
        "of the whole check, and `tidepool approve` works from the joined run.",
    .options = options,
    TP_DEFAULTS(defaults),
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run,
};
