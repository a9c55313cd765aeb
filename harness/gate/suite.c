#include "harness/gate/suite.h"

#include <string.h>

#include "common/json.h"
#include "harness/gate/frame_plan.h"
#include "harness/gate/models.h"
#include "harness/gate/paths.h"

static bool is_at_or_below(const char *path, const char *place)
{
    char *real_place = realpath(place, NULL);
    char *real_path = real_place ? realpath(path, NULL) : NULL;
    bool inside = real_path && tp_starts_with(real_path, real_place) &&
                  strchr("/", real_path[strlen(real_place)]);
    free(real_place);
    free(real_path);
    return inside;
}

bool tp_suite_passes_over(const char *folder, const char *path, const char *const *places)
{
    for (; *places; places++) {
        if (is_at_or_below(path, *places) && !is_at_or_below(folder, *places))
            return true;
    }
    return false;
}

bool tp_suite_layer_settings(struct tp_suite *suite, struct tp_suite_scene *scene,
                             const cJSON *check, struct tp_error *error)
{
    if (!check)
        return true;
    struct tp_masks *masks = &scene->settings.tolerance.masks;
    struct tp_masks earlier = *masks;
    masks->count = 0;
    if (!tp_parse_over(&suite->parser, &tp_check_table, check, &scene->settings, error)) {
        tp_error_locate(error, "/check");
        return false;
    }
    struct tp_masks all = {0};
    TP_EACH (mask, earlier)
        TP_PUSH(all, *mask);
    TP_EACH (mask, *masks)
        TP_PUSH(all, *mask);
    tp_arena_adopt(&suite->parser.arena, all.items);
    *masks = all;
    return true;
}

struct tp_suite_scene *tp_suite_add_scene(struct tp_suite *suite, const char *name,
                                          const char *path)
{
    struct tp_suite_scene *scene = TP_NEW(struct tp_suite_scene);
    *scene = (struct tp_suite_scene){tp_format("%s", name), tp_format("%s", path),
                                     .settings = suite->settings->check};
    TP_PUSH(suite->scenes, scene);
    return scene;
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(const struct tp_suite_frame *const *)a)->id,
                  (*(const struct tp_suite_frame *const *)b)->id);
}

bool tp_suite_index(struct tp_suite *suite, struct tp_error *error)
{
    TP_EACH (frame, suite->frames)
        TP_PUSH(suite->by_id, frame);
    TP_SORT(suite->by_id, by_id);
    TP_EACH (frame, suite->by_id) {
        if (frame > suite->by_id.items && by_id(frame - 1, frame) == 0)
            return TP_REJECT(error,
                             "two frames would share the golden %s.png, of %s and %s: rename one",
                             (*frame)->id, frame[-1]->scene->path, (*frame)->scene->path);
    }
    return true;
}

static bool add_scenes(struct tp_suite *suite, const struct tp_farm *farm, const char *out,
                       struct tp_error *error)
{
    const struct tp_suite_settings *settings = suite->settings;
    const char *folder = settings->paths.scenes;
    const char *const *passed_over = TP_NAMES(out, settings->paths.golden, settings->paths.tiers);
    struct tp_strings files = {0};
    bool listed =
        tp_revision_list(farm->revision, folder, TP_NAMES(TP_JSON_EXTENSIONS), &files, error);
    TP_EACH (relative, files) {
        char *path = tp_path_below(folder, *relative);
        char *name = tp_path_without_extension(*relative);
        if (!tp_suite_excludes(settings, *relative) &&
            !tp_suite_passes_over(folder, path, passed_over)) {
            struct tp_error problem;
            struct tp_suite_scene *scene = tp_suite_add_scene(suite, name, path);
            scene->file = tp_farm_load_scene(farm, path, &problem);
            tp_plan_frames(suite, scene, &problem);
        }
        free(name);
        free(path);
    }
    tp_strings_finish(&files);
    return listed;
}

bool tp_suite_load(struct tp_suite *suite, const struct tp_suite_settings *settings,
                   const struct tp_farm *farm, struct tp_clip_finder *clips, const char *out,
                   struct tp_error *error)
{
    *suite = (struct tp_suite){.settings = settings};
    tp_farm_list_tiers(farm, &suite->tiers);
    return add_scenes(suite, farm, out, error) && tp_suite_add_models(suite, farm, clips, error) &&
           (suite->frames.count || farm->revision ||
            TP_REJECT(error, "no scenes to check in %s; `tidepool init` starts a suite",
                      settings->paths.scenes)) &&
           tp_suite_index(suite, error);
}

void tp_suite_finish(struct tp_suite *suite)
{
    TP_EACH (frame, suite->frames)
        free(frame->id);
    TP_EACH (scene, suite->scenes) {
        tp_scene_file_destroy((*scene)->file);
        cJSON_Delete((*scene)->variants);
        free((*scene)->problem);
        free((*scene)->path);
        free((*scene)->name);
        free(*scene);
    }
    free(suite->by_id.items);
    free(suite->frames.items);
    free(suite->scenes.items);
    tp_strings_finish(&suite->tiers);
    tp_parser_finish(&suite->parser);
    *suite = (struct tp_suite){0};
}

const struct tp_suite_frame *tp_suite_find_frame(const struct tp_suite *suite, const char *id)
{
    const struct tp_suite_frame *wanted = &(struct tp_suite_frame){(char *)id};
    const struct tp_suite_frame *const *found =
        suite->by_id.count ? bsearch(&wanted, suite->by_id.items, suite->by_id.count,
                                     sizeof(__typeof__(wanted)), by_id)
                           : NULL;
    return found ? *found : NULL;
}
