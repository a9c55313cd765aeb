#include "harness/gate/suite.h"

#include <fnmatch.h>
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/golden.h"
#include "renderer/scene/tier.h"

enum {
    SUITE_VERSION = 1
};

struct suite_file {
    int version;
    struct tp_names exclude;
    struct tp_check check;
};

#define TP_OWNER struct suite_file
static const struct tp_field suite_fields[] = {
    TP_FIELD(version, "1", "The version of this format.", TP_RANGE(1, SUITE_VERSION)),
    TP_FIELD(exclude, NULL, "Globs for the JSON files and folders that are not scenes."),
    TP_OBJECT(check, tp_check_table, "Settings for every scene."),
    {0},
};
static const struct tp_table suite_table = TP_TABLE("suite", suite_fields, NULL);

static bool load_settings(struct tp_suite *suite, const char *folder, struct suite_file *parsed,
                          struct tp_error *error)
{
    char *path = tp_format("%s/" TP_SUITE_FILE, folder);
    cJSON *json = tp_file_exists(path) ? tp_read_json(path, error) : cJSON_CreateObject();
    int version = tp_json_integer(json, "version");
    bool valid =
        json &&
        (version <= SUITE_VERSION ||
         TP_REJECT(error, "version %d of the suite format needs a later tidepool", version)) &&
        tp_parse(&suite->parser, &suite_table, json, parsed, error);
    if (!valid && json)
        tp_error_in_file(error, path);
    cJSON_Delete(json);
    free(path);
    return valid;
}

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

static bool is_excluded(const char *relative, const struct tp_names *patterns)
{
    TP_EACH (pattern, *patterns) {
        char *normal = tp_path_normalize(*pattern);
        bool matches = fnmatch(normal, relative, FNM_LEADING_DIR) == 0;
        free(normal);
        if (matches)
            return true;
    }
    return strcmp(relative, TP_SUITE_FILE) == 0;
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
    scene->settings = suite->settings;
    masks->count = 0;
    if (own && !tp_parse_over(&suite->parser, &tp_check_table, own, &scene->settings, error)) {
        tp_error_locate(error, "/check");
        return false;
    }
    struct tp_masks all = {0};
    TP_EACH (mask, suite->settings.tolerance.masks)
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

/* The caller frees `items`. */
static struct tp_names sorted_ids(const struct tp_suite *suite)
{
    struct tp_names ids = {0};
    TP_EACH (frame, suite->frames)
        TP_PUSH(ids, frame->id);
    TP_SORT(ids, by_text);
    return ids;
}

static bool check_ids_differ(const struct tp_suite *suite, struct tp_error *error)
{
    struct tp_names ids = sorted_ids(suite);
    bool differ = true;
    for (size_t i = 1; differ && i < ids.count; i++) {
        differ = strcmp(ids.items[i - 1], ids.items[i]) != 0 ||
                 TP_REJECT(error, "two frames would share the golden %s.png: rename a scene",
                           ids.items[i]);
    }
    free(ids.items);
    return differ;
}

bool tp_suite_load(struct tp_suite *suite, const struct tp_farm *farm, const char *folder,
                   const char *const *passed_over, struct tp_error *error)
{
    *suite = (struct tp_suite){0};
    struct suite_file parsed;
    if (!load_settings(suite, folder, &parsed, error))
        return false;
    suite->settings = parsed.check;
    tp_farm_list_tiers(farm, &suite->tiers);

    struct tp_strings files = {0};
    bool listed = tp_folder_list(folder, TP_NAMES("json"), &files, error);
    TP_EACH (relative, files) {
        char *path = tp_format("%s%s%s", folder, tp_path_name(folder)[0] ? "/" : "", *relative);
        if (!is_excluded(*relative, &parsed.exclude) && !is_passed_over(folder, path, passed_over))
            add_scene(suite, farm, *relative, path);
        free(path);
    }
    tp_strings_finish(&files);
    return listed &&
           (suite->frames.count ||
            TP_REJECT(error, "no scenes to check in %s; `tidepool init` starts a suite", folder)) &&
           check_ids_differ(suite, error);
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
    free(suite->frames.items);
    free(suite->scenes.items);
    tp_strings_finish(&suite->tiers);
    tp_parser_finish(&suite->parser);
}

/* Whether a golden's scene is there, with no say for now on which frames it needs. */
static bool is_set_aside(const struct tp_suite *suite, const char *id)
{
    const char *name = tp_frame_name(id);
    size_t length = tp_scene_name_length(name);
    TP_EACH (scene, suite->scenes) {
        const char *own = (*scene)->name;
        if (((*scene)->problem || (*scene)->settings.skip) &&
            (strcmp(own, name) == 0 || (strncmp(own, name, length) == 0 && !own[length])))
            return true;
    }
    return false;
}

static bool has_known_tier(const struct tp_suite *suite, const char *id)
{
    TP_EACH (tier, suite->tiers) {
        if (tp_starts_with(id, *tier) && id[strlen(*tier)] == '/')
            return true;
    }
    return false;
}

void tp_suite_keep_orphans(const struct tp_suite *suite, struct tp_strings *goldens)
{
    struct tp_names ids = sorted_ids(suite);
    size_t kept = 0;
    TP_EACH (path, *goldens) {
        char *id = tp_golden_frame_id(*path);
        bool in_use = ids.count && bsearch(&id, ids.items, ids.count, sizeof(id), by_text);
        if (in_use || !has_known_tier(suite, id) || is_set_aside(suite, id))
            free(*path);
        else
            goldens->items[kept++] = *path;
        free(id);
    }
    goldens->count = kept;
    free(ids.items);
}
