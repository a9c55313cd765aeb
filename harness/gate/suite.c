#include "harness/gate/suite.h"

#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/command.h"
#include "renderer/scene/tier.h"

static bool is_at_or_below(const char *path, const char *place)
{
    char *real_path = realpath(path, NULL);
    char *real_place = realpath(place, NULL);
    bool inside = real_path && real_place && tp_starts_with(real_path, real_place) &&
                  strchr("/", real_path[strlen(real_place)]);
    free(real_place);
    free(real_path);
    return inside;
}

static bool is_passed_over(const char *folder, const char *path, const char *const *places)
{
    for (; *places; places++) {
        if (is_at_or_below(path, *places) && !is_at_or_below(folder, *places))
            return true;
    }
    return false;
}

static void add_frames(struct tp_suite *suite, const struct tp_suite_scene *scene, const char *tier)
{
    const struct tp_numbers *times = &scene->settings.times;
    if (times->count <= 1) {
        TP_PUSH(suite->frames, (struct tp_suite_frame){tp_format("%s/%s", tier, scene->name), scene,
                                                       tier, times->count ? times->items : NULL});
        return;
    }
    TP_EACH (time, *times) {
        /* Adding 0 turns -0 into 0. */
        char *id = tp_format("%s/%s@%.15g", tier, scene->name, *time + 0);
        TP_PUSH(suite->frames, (struct tp_suite_frame){id, scene, tier, time});
    }
}

static bool is_wanted(const struct tp_names *wanted, const char *tier)
{
    TP_EACH (name, *wanted) {
        if (strcasecmp(*name, tier) == 0)
            return true;
    }
    return !wanted->count;
}

/* A scene's settings replace the suite's, but its masks add to them. */
static bool layer_settings(struct tp_suite *suite, struct tp_suite_scene *scene,
                           struct tp_error *error)
{
    const cJSON *own = tp_json_member(scene->file->json, "check");
    struct tp_masks *masks = &scene->settings.tolerance.masks;
    scene->settings = suite->settings->check;
    masks->count = 0;
    if (own && !tp_parse_over(&suite->parser, &tp_check_table, own, &scene->settings, error)) {
        tp_error_locate(error, "/check");
        return false;
    }
    struct tp_masks all = {0};
    TP_EACH (mask, suite->settings->check.tolerance.masks)
        TP_PUSH(all, *mask);
    TP_EACH (mask, *masks)
        TP_PUSH(all, *mask);
    tp_arena_adopt(&suite->parser.arena, all.items);
    *masks = all;
    return true;
}

static bool plan_scene(struct tp_suite *suite, struct tp_suite_scene *scene, struct tp_error *error)
{
    if (!layer_settings(suite, scene, error))
        return false;
    struct tp_tiers tiers;
    if (!tp_tiers_resolve(&suite->parser, tp_json_member(scene->file->json, "tiers"), &tiers,
                          error))
        return false;
    TP_EACH (name, scene->settings.tiers) {
        if (!tp_tiers_find(&tiers, *name, error)) {
            tp_error_locate(error, "/check/tiers");
            return false;
        }
    }
    TP_EACH (tier, tiers) {
        tp_strings_add(&suite->tiers, "%s", tier->name);
        if (!scene->settings.skip && is_wanted(&scene->settings.tiers, tier->name))
            add_frames(suite, scene, tier->name);
    }
    return true;
}

static void add_scene(struct tp_suite *suite, const struct tp_farm *farm, const char *relative,
                      const char *path)
{
    struct tp_suite_scene *scene = TP_NEW(struct tp_suite_scene);
    TP_PUSH(suite->scenes, scene);
    scene->name = tp_format("%.*s", (int)(tp_path_extension(relative) - relative - 1), relative);
    scene->path = tp_format("%s", path);

    struct tp_error error;
    size_t length = strlen(path);
    if (tp_utf8_span((struct tp_bytes){path, length}) < length)
        tp_error_set(&error, TP_FAULT_INPUT, "%s: the file's name is not UTF-8", path);
    else
        scene->file = tp_farm_load_scene(farm, path, &error);
    if (scene->file && plan_scene(suite, scene, &error))
        return;
    if (scene->file)
        tp_error_in_file(&error, path);
    scene->problem = tp_format("%s", error.detail);
    TP_PUSH(suite->frames,
            (struct tp_suite_frame){tp_format(TP_ANY_TIER "/%s", scene->name), scene});
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool index_ids(struct tp_suite *suite, struct tp_error *error)
{
    TP_EACH (frame, suite->frames)
        TP_PUSH(suite->ids, frame->id);
    TP_SORT(suite->ids, by_text);
    TP_EACH (id, suite->ids) {
        if (id > suite->ids.items && by_text(id - 1, id) == 0)
            return TP_REJECT(error, "two frames would share the golden %s.png: rename a scene",
                             *id);
    }
    return true;
}

bool tp_suite_load(struct tp_suite *suite, const struct tp_suite_settings *settings,
                   const struct tp_farm *farm, const char *out, struct tp_error *error)
{
    *suite = (struct tp_suite){.settings = settings};
    const char *folder = settings->paths.scenes;
    const char *const *passed_over = TP_NAMES(out, settings->paths.golden, settings->paths.tiers);
    tp_farm_list_tiers(farm, &suite->tiers);

    struct tp_strings files = {0};
    bool listed = tp_folder_list(folder, TP_NAMES("json"), &files, error);
    TP_EACH (relative, files) {
        char *path = tp_format("%s%s%s", folder, tp_path_name(folder)[0] ? "/" : "", *relative);
        if (!tp_suite_excludes(settings, *relative) && !is_passed_over(folder, path, passed_over))
            add_scene(suite, farm, *relative, path);
        free(path);
    }
    tp_strings_finish(&files);
    return listed &&
           (suite->frames.count ||
            TP_REJECT(error, "no scenes to check in %s; `tidepool init` starts a suite", folder)) &&
           index_ids(suite, error);
}

void tp_suite_finish(struct tp_suite *suite)
{
    TP_EACH (frame, suite->frames)
        free(frame->id);
    TP_EACH (scene, suite->scenes) {
        tp_scene_file_destroy((*scene)->file);
        free((*scene)->problem);
        free((*scene)->path);
        free((*scene)->name);
        free(*scene);
    }
    free(suite->ids.items);
    free(suite->frames.items);
    free(suite->scenes.items);
    tp_strings_finish(&suite->tiers);
    tp_parser_finish(&suite->parser);
}

bool tp_suite_has_frame(const struct tp_suite *suite, const char *id)
{
    return suite->ids.count &&
           bsearch(&id, suite->ids.items, suite->ids.count, sizeof(id), by_text);
}
