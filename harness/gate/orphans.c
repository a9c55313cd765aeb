#include "harness/gate/orphans.h"

#include <string.h>

#include "common/file.h"
#include "common/json.h"
#include "harness/gate/frame_id.h"
#include "harness/gate/paths.h"
#include "harness/gate/screenshots.h"

static bool has_known_tier(const struct tp_suite *suite, const char *id)
{
    TP_EACH (tier, suite->tiers) {
        if (tp_starts_with(id, *tier) && id[strlen(*tier)] == '/')
            return true;
    }
    return false;
}

bool tp_suite_sets_aside(const struct tp_suite *suite, const char *id)
{
    const char *name = tp_frame_name(id);
    bool knows_tier = has_known_tier(suite, id);
    TP_EACH (scene, suite->scenes) {
        const char *own = (*scene)->name;
        if (((*scene)->problem || (*scene)->settings.skip || !knows_tier) &&
            tp_frame_may_belong(name, own))
            return true;
    }
    return false;
}

/* The folders above the suite's, and the default one, may be suites with the same goldens. */
static struct tp_strings list_other_suites(const char *folder)
{
    struct tp_strings others = {0};
    for (char *above = tp_path_parent(folder); above; above = tp_path_parent(above))
        TP_PUSH(others, above);
    if (!tp_path_is_same(folder, TP_DEFAULT_SCENES))
        tp_strings_add(&others, TP_DEFAULT_SCENES);
    return others;
}

static bool has_scene_in(const struct tp_strings *folders, const char *id)
{
    const char *name = tp_frame_name(id);
    bool found = false;
    /* The scene's name may end at any mark of a variant, a camera or a time. */
    for (size_t length = strlen(name); length; length--) {
        for (size_t i = 0; strchr("+@", name[length]) && i < folders->count; i++) {
            for (const char *const *extension = TP_NAMES(TP_JSON_EXTENSIONS); *extension;
                 extension++) {
                char *path =
                    tp_format("%s/%.*s.%s", folders->items[i], (int)length, name, *extension);
                found = found || tp_file_exists(path);
                free(path);
            }
        }
    }
    return found;
}

bool tp_golden_may_be_used(const struct tp_suite *suite, const char *path)
{
    char *id = tp_golden_frame_id(path);
    bool used = tp_suite_find_frame(suite, id) || tp_suite_sets_aside(suite, id);
    struct tp_strings others =
        used ? (struct tp_strings){0} : list_other_suites(suite->settings->paths.scenes);
    used = used || has_scene_in(&others, id) ||
           tp_golden_is_screenshot(suite->settings->paths.golden, path);
    tp_strings_finish(&others);
    free(id);
    return used;
}

bool tp_orphan_digest(const char *folder, const char *path, struct tp_digest_text *digest,
                      struct tp_error *error)
{
    char *full_path = tp_format("%s/%s", folder, path);
    struct tp_buffer file = {0};
    bool read = tp_file_read(full_path, &file, error);
    if (read) {
        struct tp_digest of_file = tp_digest_of(tp_buffer_bytes(&file));
        *digest = tp_digest_format(&of_file);
    }
    tp_buffer_finish(&file);
    free(full_path);
    return read;
}

static bool is_orphan(const struct tp_suite *suite, const char *path, const char *id)
{
    if (!suite->has_screenshots)
        return has_known_tier(suite, id) && !tp_golden_may_be_used(suite, path);
    const struct tp_suite_frame *frame = tp_suite_find_frame(suite, id);
    return frame && !tp_file_exists(frame->scene->path);
}

bool tp_orphans_find(const struct tp_suite *suite, struct tp_results *results,
                     struct tp_error *error)
{
    const struct tp_suite_paths *paths = &suite->settings->paths;
    struct tp_strings goldens = {0};
    bool listed = tp_golden_list(NULL, paths->golden, &goldens, error);
    TP_EACH (path, goldens) {
        char *id = tp_golden_frame_id(*path);
        struct tp_digest_text digest;
        struct tp_error unreadable;
        if (is_orphan(suite, *path, id)) {
            bool read = tp_orphan_digest(paths->golden, *path, &digest, &unreadable);
            TP_PUSH(results->orphans,
                    (struct tp_orphan){tp_arena_copy(&results->arena, *path),
                                       tp_arena_copy(&results->arena, read ? digest.hex : NULL)});
        }
        free(id);
    }
    tp_strings_finish(&goldens);
    return listed;
}
