#include "harness/gate/reach.h"

#include <string.h>
#include <sys/param.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/farm/named_files.h"
#include "harness/farm/uploads.h"
#include "harness/gate/frame_plan.h"
#include "harness/gate/golden.h"
#include "harness/gate/paths.h"
#include "renderer/scene/scene.h"

static bool print_alike(const cJSON *a, const cJSON *b)
{
    if (!a || !b)
        return a == b;
    char *first = cJSON_PrintUnformatted(a);
    char *second = cJSON_PrintUnformatted(b);
    bool alike = strcmp(first, second) == 0;
    free(second);
    free(first);
    return alike;
}

static enum tp_reach reach_named_file(const struct tp_baseline *baseline, const char *scene_path,
                                      const char *name)
{
    char *path = tp_upload_locate(NULL, scene_path, name);
    enum tp_reach reach = TP_UNREACHED;
    if (tp_file_has_changed(baseline->changes, path))
        reach = TP_REACHED;
    else if ((tp_looks_like_file(name) || tp_file_exists(path)) &&
             tp_file_may_reach_change(baseline->changes, path))
        reach = TP_MAYBE_REACHED;
    free(path);
    return reach;
}

/* A scene that was broken already must not pass for that. */
static bool is_valid(const cJSON *json)
{
    struct tp_parser parser = {0};
    struct tp_scene *scene = TP_NEW(struct tp_scene);
    struct tp_error ignored;
    bool valid = tp_scene_parse(&parser, json, scene, &ignored);
    tp_parser_finish(&parser);
    free(scene);
    return valid;
}

static enum tp_reach reach_files(const struct tp_baseline *baseline,
                                 const struct tp_scene_file *scene)
{
    /* Shader code in the scene's own text may name files too. */
    char *text = cJSON_PrintUnformatted(scene->json);
    enum tp_reach reach =
        tp_text_may_reach_change(baseline->changes, (struct tp_bytes){text, strlen(text)})
            ? TP_MAYBE_REACHED
            : TP_UNREACHED;
    free(text);
    struct tp_strings named = {0};
    tp_scene_list_named_files(scene->json, &named);
    TP_EACH (name, named) {
        enum tp_reach of_file = reach_named_file(baseline, scene->path, *name);
        reach = MIN(reach, of_file);
    }
    tp_strings_finish(&named);
    return reach;
}

/* Leaves what decides the pixels, but for the shaders. The caller destroys it. */
static struct tp_scene_file *strip_scene(const struct tp_suite_frame *frame)
{
    struct tp_error met_when_planned;
    struct tp_scene_file *scene =
        tp_scene_with_edits(frame->scene->file, frame->edits, &met_when_planned);
    for (const char *const *key = TP_NAMES("$schema", "description", "shaders"); *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(scene->json, *key);
    return scene;
}

static const cJSON *shaders_of(const struct tp_suite_frame *frame)
{
    return tp_json_member(frame->scene->file->json, "shaders");
}

static enum tp_reach reach_scene(const struct tp_baseline *baseline,
                                 const struct tp_suite_frame *frame,
                                 const struct tp_suite_frame *twin)
{
    struct tp_scene_file *now = strip_scene(frame);
    struct tp_scene_file *then = strip_scene(twin);
    enum tp_reach reach = TP_REACHED;
    if (strcmp(now->path, then->path) == 0 && print_alike(now->json, then->json) &&
        is_valid(now->json))
        reach = reach_files(baseline, now);
    if (reach == TP_UNREACHED && (shaders_of(frame) || shaders_of(twin)) &&
        !cJSON_Compare(shaders_of(frame), shaders_of(twin), true))
        reach = TP_MAYBE_REACHED;
    tp_scene_file_destroy(then);
    tp_scene_file_destroy(now);
    return reach;
}

static bool have_same_query(const struct tp_suite_frame *frame, const struct tp_suite_frame *twin)
{
    cJSON *now = tp_screenshot_settings(frame);
    cJSON *then = tp_screenshot_settings(twin);
    bool same = print_alike(now, then);
    cJSON_Delete(then);
    cJSON_Delete(now);
    return same;
}

static bool limits_equal(const struct tp_limits *a, const struct tp_limits *b)
{
    return a->rounding == b->rounding && a->edges == b->edges && a->local == b->local &&
           a->mean == b->mean && a->alpha == b->alpha;
}

static bool tolerances_equal(const struct tp_tolerance *a, const struct tp_tolerance *b)
{
    return limits_equal(&a->same_driver, &b->same_driver) &&
           limits_equal(&a->other_driver, &b->other_driver) &&
           tp_bytes_equal(
               (struct tp_bytes){a->masks.items, a->masks.count * sizeof(*a->masks.items)},
               (struct tp_bytes){b->masks.items, b->masks.count * sizeof(*b->masks.items)});
}

/* What --changed-since holds a frame's golden to. */
struct golden_check {
    const struct tp_revision *revision;
    const char *folder;
    struct tp_provenance farm; /* its driver and its version; zero if they are not known */
    size_t foreign;            /* goldens that failed only for those */
};

static void learn_farm(struct tp_provenance *provenance, struct tp_farm *farm)
{
    struct tp_client *client = tp_client_create(farm);
    struct tp_scene_file *empty = tp_scene_file_create(NULL, "", cJSON_CreateObject());
    cJSON *query = tp_query_create(farm);
    tp_query_set_text(query, "tier", "low");
    cJSON_AddTrueToObject(query, "dry");
    struct tp_error met_again_by_the_frames;
    cJSON *record = tp_client_render(client, empty, query, NULL, &met_again_by_the_frames);
    if (record)
        tp_provenance_add_record(provenance, record);
    cJSON_Delete(record);
    cJSON_Delete(query);
    tp_scene_file_destroy(empty);
    tp_client_destroy(client);
}

static bool agrees(const struct golden_check *check, const char *relative)
{
    char *path = tp_path_below(check->folder, relative);
    char *text_path = tp_golden_text_path(path);
    bool same = tp_revision_agrees(check->revision, path) &&
                (!tp_file_exists(path) || tp_revision_agrees(check->revision, text_path));
    free(text_path);
    free(path);
    return same;
}

/* Whether the golden is the one that the revision had, and came from this driver and version. */
static bool golden_stands(struct golden_check *check, const char *id)
{
    char *own = tp_golden_path(id, check->farm.driver.device);
    char *shared = tp_golden_path(id, NULL);
    char *own_file = tp_path_below(check->folder, own);
    char *shared_file = tp_path_below(check->folder, shared);
    bool has_own = tp_file_exists(own_file);
    struct tp_provenance golden = {0};
    bool is_unchanged =
        agrees(check, own) && (has_own || (tp_file_exists(shared_file) && agrees(check, shared)));
    bool stands = is_unchanged && tp_golden_peek(&golden, check->folder, has_own ? own : shared) &&
                  tp_provenance_has_same_maker(&golden, &check->farm);
    check->foreign += is_unchanged && !stands;
    tp_provenance_finish(&golden);
    free(shared_file);
    free(own_file);
    free(shared);
    free(own);
    return stands;
}

static bool can_vouch(const struct tp_baseline *baseline, const struct tp_suite *suite)
{
    return baseline->suite.frames.count &&
           tp_path_is_same(baseline->settings.paths.golden, suite->settings->paths.golden);
}

enum tp_reach *tp_reach_find(const struct tp_baseline *baseline, const struct tp_frame_list *frames,
                             const struct tp_suite *suite, struct tp_farm *farm)
{
    enum tp_reach *reaches = tp_alloc(frames->count, sizeof(*reaches));
    bool has_goldens = baseline->use == TP_BASELINE_APPROVED;
    struct golden_check check = {baseline->revision, suite->settings->paths.golden};
    if (has_goldens && can_vouch(baseline, suite))
        learn_farm(&check.farm, farm);

    /* A variant's frames stand together, and share its answer. */
    struct {
        const struct tp_suite_frame *frame;
        const struct tp_suite_frame *twin;
        enum tp_reach reach;
    } last = {0};
    for (size_t i = 0; i < frames->count && (!has_goldens || check.farm.driver.device); i++) {
        const struct tp_suite_frame *frame = frames->items[i];
        const struct tp_suite_frame *twin = tp_suite_find_frame(&baseline->suite, frame->id);
        if (!twin || !frame->tier || !have_same_query(frame, twin))
            continue;
        if (!last.frame || last.frame->scene != frame->scene || last.frame->edits != frame->edits ||
            last.twin->scene != twin->scene || last.twin->edits != twin->edits) {
            last.frame = frame;
            last.twin = twin;
            last.reach = reach_scene(baseline, frame, twin);
        }
        if (last.reach != TP_REACHED &&
            (!has_goldens || (tolerances_equal(&frame->scene->settings.tolerance,
                                               &twin->scene->settings.tolerance) &&
                              golden_stands(&check, frame->id))))
            reaches[i] = last.reach;
    }
    if (check.foreign) {
        tp_warn("%zu goldens come from another driver or version of tidepool, so their frames are "
                "rendered; `tidepool approve --refresh-all` records this one",
                check.foreign);
    }
    tp_provenance_finish(&check.farm);
    return reaches;
}

bool tp_reach_confirm(const struct tp_baseline *baseline,
                      const struct tp_screenshot_request *request)
{
    const struct tp_suite_frame *twin = tp_suite_find_frame(&baseline->suite, request->frame->id);
    struct tp_strings files = {0};
    struct tp_error met_again_by_the_render;
    cJSON *record = tp_screenshot_rehearse(request, &files, &met_again_by_the_render);
    bool reached = !record;
    TP_EACH (path, files)
        reached = reached || tp_file_has_changed(baseline->changes, *path);
    const cJSON *shader = NULL;
    cJSON_ArrayForEach (shader, tp_json_member(record, "shaders")) {
        const char *then = tp_json_text(shaders_of(twin), shader->string);
        /* Where the base has none of its own, it has the daemon's. */
        reached = reached ||
                  (then[0] ? strcmp(then, shader->valuestring ? shader->valuestring : "") != 0
                           : tp_json_member(shaders_of(request->frame), shader->string) != NULL);
    }
    cJSON_Delete(record);
    tp_strings_finish(&files);
    return reached;
}
