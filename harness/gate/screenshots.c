#include "harness/gate/screenshots.h"

#include <string.h>

#include "common/file.h"
#include "harness/command.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/paths.h"
#include "harness/gate/pictures.h"

bool tp_golden_is_screenshot(const char *folder, const char *path)
{
    struct tp_provenance provenance = {0};
    bool is_screenshot = tp_golden_peek(&provenance, folder, path) &&
                         strcmp(provenance.driver.renderer, TP_SCREENSHOT_RENDERER) == 0;
    tp_provenance_finish(&provenance);
    return is_screenshot;
}

static bool layer_settings(struct tp_suite *suite, struct tp_suite_scene *scene, const char *id,
                           struct tp_error *error)
{
    bool valid = true;
    TP_EACH (set, suite->settings->screenshots) {
        if (!valid ||
            !(tp_path_fits_glob(set->glob, id) || tp_path_fits_glob(set->glob, scene->name)))
            continue;
        cJSON *check = set->check ? cJSON_Parse(set->check) : NULL;
        valid = tp_suite_layer_settings(suite, scene, check, error);
        cJSON_Delete(check);
        if (!valid) {
            tp_error_locate(error, "/screenshots/%td", set - suite->settings->screenshots.items);
            tp_error_in_file(error, suite->settings->file);
        }
    }
    return valid;
}

static bool add_picture(struct tp_suite *suite, const char *folder, const char *relative,
                        struct tp_error *error)
{
    char *id = tp_path_without_extension(relative);
    char *path = tp_path_below(folder, relative);
    const char *name = tp_frame_name(id);
    const char *tier = tp_arena_adopt(&suite->parser.arena,
                                      tp_format("%.*s", name > id ? (int)(name - id - 1) : 0, id));
    if (tier[0])
        tp_strings_add(&suite->tiers, "%s", tier);
    struct tp_suite_scene *scene = tp_suite_add_scene(suite, name, path);
    bool valid = layer_settings(suite, scene, id, error);
    if (scene->settings.skip)
        free(id);
    else
        TP_PUSH(suite->frames, (struct tp_suite_frame){id, scene, tier});
    free(path);
    return valid;
}

/* An engine that crashed half way must not pass. */
static bool add_absent_pictures(struct tp_suite *suite, const char *folder, struct tp_error *error)
{
    const char *golden = suite->settings->paths.golden;
    struct tp_strings paths = {0};
    struct tp_strings absent = {0};
    bool added = tp_golden_list(NULL, golden, &paths, error);
    TP_EACH (path, paths) {
        char *id = tp_golden_frame_id(*path);
        if (!tp_suite_find_frame(suite, id) && tp_golden_is_screenshot(golden, *path))
            tp_strings_add(&absent, "%s.png", id);
        free(id);
    }
    suite->by_id.count = 0;
    TP_EACH (relative, absent)
        added = added && add_picture(suite, folder, *relative, error);
    tp_strings_finish(&absent);
    tp_strings_finish(&paths);
    return added && tp_suite_index(suite, error);
}

bool tp_screenshots_load(struct tp_suite *suite, const struct tp_suite_settings *settings,
                         const char *folder, const char *out, struct tp_error *error)
{
    *suite = (struct tp_suite){.settings = settings, .has_screenshots = true};
    if (!folder[0] || tp_path_is_same(folder, settings->paths.golden))
        return TP_REJECT(error, "--frames must name a folder, and another than the goldens'");
    struct tp_strings files = {0};
    bool loaded = tp_folder_list(folder, tp_picture_extensions, &files, error);
    TP_EACH (relative, files) {
        char *path = tp_path_below(folder, *relative);
        if (loaded && !tp_suite_passes_over(folder, path, TP_NAMES(out, settings->paths.golden)))
            loaded = add_picture(suite, folder, *relative, error);
        free(path);
    }
    tp_strings_finish(&files);
    return loaded &&
           (suite->frames.count ||
            TP_REJECT(error, "there are no PNG files or JPEGs in %s", folder)) &&
           tp_suite_index(suite, error) && add_absent_pictures(suite, folder, error);
}
