#include "harness/gate/results_json.h"

#include <string.h>

#include "common/json.h"
#include "common/version.h"
#include "harness/diff/verdict_json.h"
#include "harness/gate/approve_command.h"
#include "harness/gate/causes.h"
#include "harness/gate/frame_id.h"

enum {
    FORMAT_VERSION = 2,
    SECONDS_DECIMALS = 3
};

static void add_optional(cJSON *json, const char *key, const char *text)
{
    if (text)
        tp_json_add_text(json, key, text);
}

static const char *read_text(const cJSON *json, const char *key, struct tp_arena *arena)
{
    return tp_arena_copy(arena, tp_json_text(json, key));
}

static const char *read_optional(const cJSON *json, const char *key, struct tp_arena *arena)
{
    return tp_arena_copy(arena, cJSON_GetStringValue(tp_json_member(json, key)));
}

static void add_names(cJSON *json, const char *key, struct tp_names names)
{
    cJSON *list = cJSON_AddArrayToObject(json, key);
    TP_EACH (name, names)
        cJSON_AddItemToArray(list, tp_json_create_text(*name));
}

static struct tp_names read_names(const cJSON *json, const char *key, struct tp_arena *arena)
{
    struct tp_names names = {0};
    const cJSON *name = NULL;
    cJSON_ArrayForEach (name, tp_json_member(json, key)) {
        if (cJSON_IsString(name))
            TP_PUSH(names, tp_arena_copy(arena, name->valuestring));
    }
    tp_arena_adopt(arena, names.items);
    return names;
}

static void add_driver(cJSON *owner, const struct tp_driver *driver)
{
    if (!driver->device)
        return;
    cJSON *json = cJSON_AddObjectToObject(owner, "device");
    tp_json_add_text(json, "id", driver->device);
    tp_json_add_text(json, "renderer", driver->renderer);
    tp_json_add_text(json, "version", driver->version);
    add_optional(json, "arithmetic", driver->arithmetic);
}

static struct tp_driver read_driver(const cJSON *owner, struct tp_arena *arena)
{
    const cJSON *json = tp_json_member(owner, "device");
    if (!json)
        return (struct tp_driver){0};
    return (struct tp_driver){read_text(json, "id", arena), read_text(json, "renderer", arena),
                              read_text(json, "version", arena),
                              read_optional(json, "arithmetic", arena)};
}

static void add_golden(cJSON *frame, const struct tp_golden_seen *golden)
{
    cJSON *json = cJSON_AddObjectToObject(frame, "golden");
    tp_json_add_text(json, "path", golden->path);
    cJSON_AddBoolToObject(json, "override", golden->is_override);
    add_driver(json, &golden->driver);
    cJSON_AddBoolToObject(json, "same_driver", golden->same_driver);
    add_optional(json, "image_digest", golden->state.image);
    add_optional(json, "text_digest", golden->state.text);
}

static struct tp_golden_seen read_golden(const cJSON *json, struct tp_arena *arena)
{
    return (struct tp_golden_seen){
        .path = read_optional(json, "path", arena),
        .is_override = tp_json_flag(json, "override"),
        .driver = read_driver(json, arena),
        .same_driver = tp_json_flag(json, "same_driver"),
        .state = {read_optional(json, "image_digest", arena),
                  read_optional(json, "text_digest", arena)},
    };
}

static void add_blame(cJSON *frame, const struct tp_blame *blame)
{
    cJSON *json = cJSON_AddObjectToObject(frame, "blame");
    add_optional(json, "pass", blame->pass);
    add_names(json, "changed", blame->changed);
    add_names(json, "differing", blame->differing);
    tp_json_add_text(json, "text", blame->text);
}

static struct tp_blame read_blame(const cJSON *json, struct tp_arena *arena)
{
    return (struct tp_blame){.pass = read_optional(json, "pass", arena),
                             .changed = read_names(json, "changed", arena),
                             .differing = read_names(json, "differing", arena),
                             .text = read_optional(json, "text", arena)};
}

static void add_evidence(cJSON *json, const struct tp_frame_result *frame)
{
    tp_json_add_rounded(json, "seconds", frame->seconds, SECONDS_DECIMALS);
    cJSON_AddNumberToObject(json, "width", frame->width);
    cJSON_AddNumberToObject(json, "height", frame->height);
    add_optional(json, "machine", frame->machine);
    add_driver(json, &frame->driver);
    add_names(json, "warnings", frame->warnings);
    if (frame->golden.path)
        add_golden(json, &frame->golden);
    if (frame->verdict)
        cJSON_AddItemToObject(json, "verdict", tp_verdict_to_json(frame->verdict));
    cJSON_AddBoolToObject(json, "loose", frame->loose);
    if (frame->blame.text)
        add_blame(json, &frame->blame);
    cJSON_AddBoolToObject(json, "approvable", frame->approvable);
    cJSON_AddBoolToObject(json, "stale", frame->stale);
    cJSON_AddBoolToObject(json, "outdated", frame->outdated);
    add_optional(json, "provenance", frame->provenance);
    if (frame->images[TP_IMAGE_ACTUAL] || frame->images[TP_IMAGE_GOLDEN]) {
        cJSON *images = cJSON_AddObjectToObject(json, "images");
        for (int role = 0; role < TP_IMAGE_ROLE_COUNT; role++)
            add_optional(images, tp_image_role_names[role], frame->images[role]);
    }
}

static void read_evidence(struct tp_frame_result *frame, const cJSON *json)
{
    struct tp_arena *arena = &frame->arena;
    frame->seconds = tp_json_number(json, "seconds");
    frame->width = tp_json_integer(json, "width");
    frame->height = tp_json_integer(json, "height");
    frame->machine = read_optional(json, "machine", arena);
    frame->driver = read_driver(json, arena);
    frame->warnings = read_names(json, "warnings", arena);
    frame->golden = read_golden(tp_json_member(json, "golden"), arena);
    if (tp_json_member(json, "verdict")) {
        struct tp_verdict *verdict = tp_arena_alloc(arena, 1, sizeof(*verdict));
        *verdict = tp_verdict_from_json(tp_json_member(json, "verdict"), arena);
        frame->verdict = verdict;
    }
    frame->loose = tp_json_flag(json, "loose");
    frame->blame = read_blame(tp_json_member(json, "blame"), arena);
    frame->approvable = tp_json_flag(json, "approvable");
    frame->stale = tp_json_flag(json, "stale");
    frame->outdated = frame->stale || tp_json_flag(json, "outdated");
    frame->provenance = read_optional(json, "provenance", arena);
    for (int role = 0; role < TP_IMAGE_ROLE_COUNT; role++) {
        frame->images[role] =
            read_optional(tp_json_member(json, "images"), tp_image_role_names[role], arena);
    }
}

static cJSON *frame_to_json(const struct tp_frame_result *frame)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "id", frame->id);
    tp_json_add_text(json, "name", tp_frame_name(frame->id));
    tp_json_add_text(json, "scene", frame->scene);
    add_optional(json, "scene_name", frame->scene_name);
    tp_json_add_text(json, "tier", frame->tier);
    if (frame->time)
        cJSON_AddNumberToObject(json, "time", *frame->time);
    tp_json_add_text(json, "status", tp_status_names[frame->status]);
    cJSON_AddBoolToObject(json, "pass", frame->pass);
    tp_json_add_text(json, "message", frame->message);
    cJSON_AddBoolToObject(json, "rendered", !frame->skipped);
    if (tp_frame_has_cause(frame))
        tp_json_add_text(json, "cause", tp_frame_cause(frame).hex);
    if (frame->status == TP_STATUS_ERROR)
        cJSON_AddBoolToObject(json, "farm_fault", frame->farm_fault);
    else if (!frame->skipped)
        add_evidence(json, frame);
    return json;
}

static bool check_png_path(const char *path, struct tp_error *error)
{
    return (tp_path_is_below(path) && strcasecmp(tp_path_extension(path), "png") == 0) ||
           TP_REJECT(error, "\"%.200s\" is not the path of a PNG inside its folder", path);
}

static bool check_frame(const struct tp_frame_result *frame, struct tp_error *error)
{
    if (!tp_path_is_below(frame->id))
        return TP_REJECT(error, "\"%.200s\" is not a frame's id", frame->id);
    for (int role = 0; role < TP_IMAGE_ROLE_COUNT; role++) {
        if (frame->images[role] && !check_png_path(frame->images[role], error))
            return false;
    }
    if ((frame->approvable && !frame->images[TP_IMAGE_ACTUAL]) ||
        ((frame->approvable || frame->outdated) && !frame->provenance))
        return TP_REJECT(error, "the frame %.200s lacks its picture or provenance", frame->id);
    return true;
}

static bool read_frame(struct tp_results *results, const cJSON *json, struct tp_error *error)
{
    const char *id = tp_json_text(json, "id");
    int status = tp_name_index(tp_status_names, tp_json_text(json, "status"));
    if (status < 0)
        return TP_REJECT(error, "the frame %.200s has no known status", id);
    struct tp_frame_result frame =
        tp_frame_result_create(id, tp_json_text(json, "scene"), tp_json_text(json, "tier"));
    if (tp_json_member(json, "time")) {
        double *time = tp_arena_alloc(&frame.arena, 1, sizeof(*time));
        *time = tp_json_number(json, "time");
        frame.time = time;
    }
    frame.status = (enum tp_status)status;
    frame.pass = tp_json_flag(json, "pass");
    frame.message = read_text(json, "message", &frame.arena);
    frame.scene_name = read_optional(json, "scene_name", &frame.arena);
    frame.skipped = cJSON_IsFalse(tp_json_member(json, "rendered"));
    frame.farm_fault = tp_json_flag(json, "farm_fault");
    if (frame.status != TP_STATUS_ERROR)
        read_evidence(&frame, json);
    TP_PUSH(results->frames, frame);
    return check_frame(&frame, error);
}

static void add_orphans(cJSON *json, const struct tp_results *results)
{
    cJSON *paths = cJSON_AddArrayToObject(json, "orphans");
    cJSON *digests = cJSON_AddArrayToObject(json, "orphan_digests");
    TP_EACH (orphan, results->orphans) {
        cJSON_AddItemToArray(paths, tp_json_create_text(orphan->path));
        cJSON_AddItemToArray(digests, orphan->digest ? cJSON_CreateString(orphan->digest)
                                                     : cJSON_CreateNull());
    }
}

static bool read_orphans(struct tp_results *results, const cJSON *json, struct tp_error *error)
{
    const cJSON *digest = cJSON_GetArrayItem(tp_json_member(json, "orphan_digests"), 0);
    const cJSON *path = NULL;
    cJSON_ArrayForEach (path, tp_json_member(json, "orphans")) {
        if (!check_png_path(cJSON_IsString(path) ? path->valuestring : "", error))
            return false;
        TP_PUSH(results->orphans,
                (struct tp_orphan){tp_arena_copy(&results->arena, path->valuestring),
                                   tp_arena_copy(&results->arena, cJSON_GetStringValue(digest))});
        digest = digest ? digest->next : NULL;
    }
    return true;
}

static void add_totals(cJSON *json, const struct tp_results *results)
{
    struct tp_totals totals = tp_results_totals(results);
    cJSON_AddBoolToObject(json, "pass", totals.code == TP_EXIT_PASSED);
    cJSON *summary = cJSON_AddObjectToObject(json, "summary");
    cJSON_AddNumberToObject(summary, "frames", (double)results->frames.count);
    for (int status = 0; status < TP_STATUS_COUNT; status++) {
        if (status != TP_STATUS_MISSING || totals.statuses[status])
            cJSON_AddNumberToObject(summary, tp_status_names[status],
                                    (double)totals.statuses[status]);
    }
    cJSON_AddNumberToObject(summary, "orphans", (double)results->orphans.count);
    cJSON_AddNumberToObject(summary, "loose", (double)totals.loose);
    if (results->base && results->kind != TP_RUN_REVIEW)
        cJSON_AddNumberToObject(summary, "not_rendered", (double)totals.skipped);
}

static void add_causes(cJSON *json, const struct tp_results *results)
{
    cJSON *list = cJSON_AddArrayToObject(json, "causes");
    struct tp_causes causes = tp_causes_find(results);
    TP_EACH (cause, causes) {
        cJSON *item = cJSON_CreateObject();
        tp_json_add_text(item, "id", cause->id.hex);
        tp_json_add_text(item, "text", cause->text);
        cJSON_AddNumberToObject(item, "frames", (double)cause->frames);
        cJSON_AddItemToArray(list, item);
    }
    tp_causes_finish(&causes);
}

cJSON *tp_results_to_json(const struct tp_results *results)
{
    cJSON *json = cJSON_CreateObject();
    tp_json_add_text(json, "format", TP_RESULTS_FORMAT);
    cJSON_AddNumberToObject(json, "version", FORMAT_VERSION);
    tp_json_add_text(json, "tidepool", TP_VERSION);
    add_optional(json, "run", results->run);
    tp_json_add_text(json, "kind", tp_run_kind_names[results->kind]);
    add_optional(json, "base", results->base);
    tp_json_add_text(json, "scenes", results->scenes);
    tp_json_add_text(json, "golden", results->golden);
    add_optional(json, "tiers", results->tiers_file);
    tp_json_add_text(json, "out", results->out);
    add_optional(json, "shard", results->shard);
    add_optional(json, "plan", results->plan);
    cJSON_AddBoolToObject(json, "strict", results->strict);
    tp_json_add_rounded(json, "seconds", results->seconds, SECONDS_DECIMALS);
    char *command = tp_approve_command_line(results, TP_FOR_ANY_CHECKOUT, NULL);
    tp_json_add_text(json, "approve", command);
    free(command);
    add_totals(json, results);
    add_causes(json, results);
    add_orphans(json, results);
    /* The long list goes last, so that a reader meets the summary first. */
    cJSON *frames = cJSON_AddArrayToObject(json, "frames");
    /* As text, a frame takes a fraction of the memory. */
    TP_EACH (frame, results->frames) {
        cJSON *tree = frame_to_json(frame);
        char *text = cJSON_PrintUnformatted(tree);
        char *line = tp_format("\n%s", text);
        cJSON_AddItemToArray(frames, cJSON_CreateRaw(line));
        free(line);
        free(text);
        cJSON_Delete(tree);
    }
    return json;
}

static bool read_results(struct tp_results *results, const cJSON *json, struct tp_error *error)
{
    if (strcmp(tp_json_text(json, "format"), TP_RESULTS_FORMAT) != 0)
        return TP_REJECT(error, "this is not the result of a `tidepool check`");
    int version = tp_json_integer(json, "version");
    if (version < 1 || version > FORMAT_VERSION)
        return TP_REJECT(error, "version %d of " TP_RESULTS_FORMAT " needs a later tidepool",
                         version);
    if (!cJSON_IsArray(tp_json_member(json, "frames")) ||
        !cJSON_IsArray(tp_json_member(json, "orphans")))
        return TP_REJECT(error, "it must have the lists `frames` and `orphans`");

    struct tp_arena *arena = &results->arena;
    results->run = read_optional(json, "run", arena);
    int kind = tp_json_member(json, "kind")
                   ? tp_name_index(tp_run_kind_names, tp_json_text(json, "kind"))
                   : 0;
    if (kind < 0)
        return TP_REJECT(error, "this kind of run needs a later tidepool");
    results->kind = (enum tp_run_kind)kind;
    results->base = read_optional(json, "base", arena);
    results->scenes = read_text(json, "scenes", arena);
    results->golden = read_text(json, "golden", arena);
    results->tiers_file = read_optional(json, "tiers", arena);
    results->out = read_text(json, "out", arena);
    results->shard = read_optional(json, "shard", arena);
    results->plan = results->shard ? read_text(json, "plan", arena) : NULL;
    results->strict = tp_json_flag(json, "strict");
    results->seconds = tp_json_number(json, "seconds");
    const cJSON *frame = NULL;
    cJSON_ArrayForEach (frame, tp_json_member(json, "frames")) {
        if (!read_frame(results, frame, error))
            return false;
    }
    /* Version 1 gave the loose limits to every difference between drivers. */
    TP_EACH (result, results->frames)
        result->loose |= version == 1 && result->verdict && tp_frame_crosses_drivers(result);
    return read_orphans(results, json, error);
}

bool tp_results_parse(struct tp_results *results, struct tp_bytes text, struct tp_error *error)
{
    *results = (struct tp_results){0};
    cJSON *json = tp_json_parse(text, error);
    bool parsed = json && read_results(results, json, error);
    cJSON_Delete(json);
    return parsed;
}
