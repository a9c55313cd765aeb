#include "harness/gate/suite_settings.h"

#include <fnmatch.h>
#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/command.h"
#include "harness/gate/paths.h"

#define SUITE_FILE "suite.json"
#define SUITE_FILE_WITH_COMMENTS "suite.jsonc"

enum {
    SUITE_VERSION = 1,
    MAX_GLOBS = 1000
};

/* Both kinds of set start with it. */
static bool check_glob(void *set, struct tp_error *error)
{
    const char *glob = *(const char **)set;
    return (glob && glob[0]) || TP_REJECT(error, "it needs a `glob`");
}

#define TP_OWNER struct tp_model_set
static const struct tp_field model_fields[] = {
    TP_FIELD(glob, NULL, "Which models, as seen from this file."),
    TP_FIELD(scene, NULL, "The scene whose object `subject` each one becomes."),
    {0},
};
static const struct tp_table model_table = TP_TABLE("models", model_fields, check_glob);
#undef TP_OWNER

#define TP_OWNER struct tp_screenshot_set
static const struct tp_field screenshot_fields[] = {
    TP_FIELD(glob, NULL, "Which screenshots, by id or by name."),
    TP_ROW(check, TP_FIELD_VERBATIM, NULL, "Their settings."),
    {0},
};
static const struct tp_table screenshot_table =
    TP_TABLE("screenshots", screenshot_fields, check_glob);
#undef TP_OWNER

struct suite_file {
    int version;
    const char *golden;
    const char *shaders;
    const char *tiers;
    struct tp_names exclude;
    struct tp_model_sets models;
    struct tp_screenshot_sets screenshots;
    struct tp_check check;
};

#define TP_OWNER struct suite_file
static const struct tp_field suite_fields[] = {
    TP_FIELD(version, "1", "The version of this format.", TP_RANGE(1, SUITE_VERSION)),
    TP_FIELD(golden, NULL, "The folder of approved frames, as seen from this file."),
    TP_FIELD(shaders, NULL, "A folder of shaders to use in place of the daemon's own."),
    TP_FIELD(tiers, NULL, "A file that defines more tiers."),
    TP_FIELD(exclude, NULL, "Globs for the JSON files and folders that are not scenes."),
    TP_LIST(models, model_table, MAX_GLOBS, "Models to check with no scene for each."),
    TP_LIST(screenshots, screenshot_table, MAX_GLOBS, "Settings for some of an engine's pictures."),
    TP_OBJECT(check, tp_check_table, "Settings for every scene."),
    {0},
};
static const struct tp_table suite_table = TP_TABLE("suite", suite_fields, NULL);

static bool read_suite_file(struct tp_parser *parser, const struct tp_revision *revision,
                            const char *path, struct suite_file *parsed, struct tp_error *error)
{
    cJSON *json = tp_revision_has(revision, path) ? tp_read_json(revision, path, error)
                                                  : cJSON_CreateObject();
    if (!json)
        return false;
    int version = tp_json_integer(json, "version");
    bool valid = false;
    if (version > SUITE_VERSION)
        tp_error_set(error, TP_FAULT_INPUT, "version %d of the suite format needs a later tidepool",
                     version);
    else
        valid = tp_parse(parser, &suite_table, json, parsed, error);
    if (!valid)
        tp_error_in_file(error, path);
    cJSON_Delete(json);
    return valid;
}

static const char *choose_path(const char *given, const char *suite_path, const char *named,
                               struct tp_arena *arena)
{
    if (given || !named)
        return tp_path_from_here(given);
    char *joined = tp_path_beside(suite_path, named);
    char *path = tp_arena_adopt(arena, tp_path_normalize(joined));
    free(joined);
    return path[0] ? tp_path_from_here(path) : ".";
}

/* The caller frees it. */
static char *find_suite_file(const struct tp_revision *revision, const char *folder)
{
    char *path = tp_format("%s/" SUITE_FILE_WITH_COMMENTS, folder);
    if (tp_revision_has(revision, path))
        return path;
    free(path);
    return tp_format("%s/" SUITE_FILE, folder);
}

/* Leaves the golden folder to `given` or the default where the file names none. */
static bool load_folder(struct tp_suite_settings *settings, const struct tp_revision *revision,
                        const char *folder, const struct tp_suite_paths *given,
                        struct tp_error *error)
{
    *settings = (struct tp_suite_settings){0};
    struct tp_arena *arena = &settings->parser.arena;
    char *path = tp_arena_adopt(arena, find_suite_file(revision, folder));
    const char *plain = tp_arena_adopt(arena, tp_format("%s/" SUITE_FILE, folder));
    if (strcmp(path, plain) != 0 && tp_revision_has(revision, plain))
        return TP_REJECT(error, "%s and %s can't both be the suite's settings", plain, path);
    struct suite_file file;
    if (!read_suite_file(&settings->parser, revision, path, &file, error))
        return false;
    const char *golden = choose_path(given->golden, path, file.golden, arena);
    settings->paths = (struct tp_suite_paths){
        .scenes = tp_arena_copy(arena, folder),
        .golden = golden ? golden : TP_DEFAULT_GOLDEN,
        .shaders = choose_path(given->shaders, path, file.shaders, arena),
        .tiers = choose_path(given->tiers, path, file.tiers, arena),
    };
    settings->file = path;
    settings->models = file.models;
    settings->screenshots = file.screenshots;
    settings->exclude = file.exclude;
    settings->check = file.check;
    return true;
}

bool tp_is_suite_file(const char *name)
{
    return strcmp(name, SUITE_FILE) == 0 || strcmp(name, SUITE_FILE_WITH_COMMENTS) == 0;
}

bool tp_folder_has_suite_file(const char *folder)
{
    char *path = find_suite_file(NULL, folder);
    bool exists = tp_file_exists(path);
    free(path);
    return exists;
}

/* The nearest folder above that has a suite.json, or NULL. The caller frees it. */
static char *find_enclosing_suite(const char *folder)
{
    char *above = tp_path_parent(folder);
    while (above && !tp_folder_has_suite_file(above)) {
        char *next = tp_path_parent(above);
        free(above);
        above = next;
    }
    return above;
}

static bool load_as_part(struct tp_suite_settings *settings, const char *folder,
                         const struct tp_suite_paths *given)
{
    char *root = tp_folder_has_suite_file(folder) ? NULL : find_enclosing_suite(folder);
    if (!root)
        return false;
    struct tp_suite_paths own_golden = *given;
    own_golden.golden = NULL;
    struct tp_error ignored;
    bool is_part = load_folder(settings, NULL, root, &own_golden, &ignored) &&
                   (!given->golden || tp_path_is_same(given->golden, settings->paths.golden));
    if (is_part) {
        const char *normal = tp_arena_adopt(&settings->parser.arena, tp_path_normalize(folder));
        settings->subfolder = normal + (strcmp(root, ".") == 0 ? 0 : strlen(root) + 1);
        is_part = !tp_suite_excludes(settings, settings->subfolder);
    }
    if (!is_part)
        tp_suite_settings_finish(settings);
    free(root);
    return is_part;
}

bool tp_suite_settings_load(struct tp_suite_settings *settings, const struct tp_suite_paths *given,
                            struct tp_error *error)
{
    const char *folder = tp_path_from_here(given->scenes);
    *settings = (struct tp_suite_settings){0};
    if (!folder[0] || (given->golden && !given->golden[0]))
        return TP_REJECT(error, "%s names no folder", folder[0] ? "--golden" : "--scenes");
    return load_as_part(settings, folder, given) ||
           load_folder(settings, NULL, folder, given, error);
}

bool tp_suite_settings_load_from(struct tp_suite_settings *settings,
                                 const struct tp_revision *revision,
                                 const struct tp_suite_paths *given, struct tp_error *error)
{
    return load_folder(settings, revision, given->scenes, given, error);
}

void tp_suite_settings_finish(struct tp_suite_settings *settings)
{
    tp_parser_finish(&settings->parser);
    *settings = (struct tp_suite_settings){0};
}

bool tp_suite_excludes(const struct tp_suite_settings *settings, const char *relative)
{
    TP_EACH (pattern, settings->exclude) {
        char *normal = tp_path_normalize(*pattern);
        bool matches = fnmatch(normal, relative, FNM_LEADING_DIR) == 0;
        free(normal);
        if (matches)
            return true;
    }
    TP_EACH (set, settings->models) {
        char *stage = tp_path_normalize(set->scene ? set->scene : "");
        bool matches = strcmp(stage, relative) == 0;
        free(stage);
        if (matches)
            return true;
    }
    return tp_is_suite_file(relative);
}
